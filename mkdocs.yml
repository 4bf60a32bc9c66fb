site_name: tfguide
site_description: A hands-on introduction to TensorFlow, in which every result comes from running the code.
site_url: !ENV [SITE_URL, null]
repo_url: !ENV [REPO_URL, null]

theme:
  name: material
  variant: classic # for Zensical, so that both builders give one look
  custom_dir: docs/assets/theme
  font: false
  logo: assets/mark.svg
  favicon: assets/mark.svg
  features:
    - content.code.copy
    - content.tooltips
    - navigation.footer
    - navigation.instant
    - navigation.sections
    - navigation.tabs
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-night
        name: Switch to dark mode
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-sunny
        name: Switch to light mode

exclude_docs: /assets/theme/

plugins: [search, tfguide]

markdown_extensions:
  - pymdownx.snippets:
      check_paths: true
  - toc:
      permalink: true

extra_css:
  - assets/course.css
  - assets/path.css
  - labs/styles/parts.css
  - labs/styles/screens.css
  - labs/styles/penguins.css
  - labs/styles/overfitting.css
  - labs/styles/backprop.css
  - labs/styles/convolution.css
  - labs/styles/shipping.css
  - labs/styles/text.css
  - labs/styles/forecasting.css
  - labs/styles/attention.css

validation:
  anchors: warn

# Each section of the first tab is a part. Its lessons are numbered in this order.
nav:
  - Course:
      - Start here: index.md
      - "Part one: how learning works":
          - lessons/tensors.md
          - lessons/weighted_sum.md
          - lessons/fibonacci.md
          - lessons/click_linear.md
          - lessons/cubic.md
          - lessons/mlp.md
          - lessons/mnist.md
      - "Part two: your own problem":
          - lessons/penguins.md
          - lessons/overfitting.md
          - lessons/backprop.md
          - lessons/convolution.md
          - lessons/shipping.md
      - lessons/capstone.ipynb
      - "Part three: sequences":
          - lessons/text.md
          - lessons/forecasting.md
          - lessons/attention.md
      - lessons/debugging.md
      - glossary.md
  - Manual:
      - manual/index.md
      - manual/learn.md
      - manual/lesson.md
      - manual/existing-site.md
      - manual/migrating.md
      - manual/preview.md
      - manual/pages.md
      - manual/outputs.md
      - manual/labs.md
      - manual/claims.md
      - manual/files.md
      - manual/notebooks.md
      - manual/hiding.md
      - manual/exercises.md
      - manual/commands.md
      - manual/records.md
      - manual/publishing.md
      - manual/speed.md
      - manual/architecture.md
