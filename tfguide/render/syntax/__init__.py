"""The page syntax, as small Python-Markdown processors that are independent of MkDocs.

processors    wrap a function as a processor
maths         the patterns that match formulas
placeholders  replace directives and formulas with tokens while Markdown parses the page
callouts      rewrite the callouts of Quarto and MyST as admonitions
figures       number the images and tables in prose
cursor        resolve block directives to cells
evaluation    evaluate the placeholders in document order
jupyter       parse a notebook's prose as Jupyter does
glossary      add tooltips, and anchors for terms
extension     register all of these for one page
fences        close fences where CommonMark does
portable      write a page as plain Markdown, for a download
sentences     find the sentences that contain inline values, without rendering the page
"""
