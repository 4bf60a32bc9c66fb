"""One pattern for each kind of formula delimiter.

No body may contain its own opening delimiter, so that the search takes linear time.
"""

from tfguide.render.directives import CELL_MARKER

# A formula contains no code span and no cell marker, and usually no paragraph break.
_IN_CELL = rf"[^`{CELL_MARKER}]"
_IN_PARAGRAPH = rf"(?:[^`\n{CELL_MARKER}]|\n(?![ \t>]*\n))"
_INLINE = rf"(?:\\.|[^$`\n\\{CELL_MARKER}]++|\\?\n(?![ \t>]*\n))++"
_UNTIL_BEGIN = rf"(?:(?!\\begin\{{){_IN_CELL})*?"

ESCAPE = r"\\[\\$]"  # consumed so that the escaped character does not open a formula
DISPLAY_DOLLARS = rf"\$\${_IN_PARAGRAPH}+?\$\$|(?<!\S)\$\$ *+\n(?:(?!\$\$){_IN_CELL})*?\n[ >]*+\$\$"
DISPLAY_BRACKETS = rf"(?<!\S)\\\[\s(?:(?!\s\\\[\s){_IN_PARAGRAPH})+?\\\]"
ENVIRONMENT = (
    rf"\\begin\{{(?P<name>[a-zA-Z]++\*?)\}}{_UNTIL_BEGIN}"
    rf"(?:\\begin\{{{_UNTIL_BEGIN}){{0,100}}?\\end\{{(?P=name)\}}"
)
PARENTHESES = r"\\\((?:(?!\\\()[^`\n])+?\\\)"
REFERENCE = r"\\(?:eq)?ref\{[^{}`\n]{1,200}\}"
# To exclude prices: no space inside either `$`, and no word or directive adjacent outside. A price
# never starts with a LaTeX command, so 3$\times$3 is a formula.
DOLLARS = rf"(?<!\w)\$(?!\s){_INLINE}(?<!\s)\$(?!\w|\{{\{{)|\$(?=\\[a-zA-Z]){_INLINE}(?<!\s)\$"
# Jupyter matches any pair of `$`. So does this, except in "$5 or $6", "5$ or 6$" or "$A or $B".
JUPYTER_DOLLARS = (
    rf"\$(?! ?\d|\{{\{{|(?<=\d\$)\s){_INLINE}(?:(?<!\s)\$|\$(?![^\W\d]|\{{))"
    rf"|\$(?!(?<=\d\$)\s){_INLINE}(?:(?<!\s)\$(?![\d{{])|\$(?! ?\d|[\w{{\\]))"
)
MATHS = [ESCAPE, DISPLAY_DOLLARS, DISPLAY_BRACKETS, ENVIRONMENT, PARENTHESES, REFERENCE, DOLLARS]
