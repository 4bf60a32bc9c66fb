site_name: My course
site_url: !ENV [SITE_URL, null]
repo_url: !ENV [REPO_URL, null]

theme:
  name: material
  features: [content.code.copy, content.tooltips, navigation.instant]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

plugins: [search, tfguide]
