"""Tables of the commands that latex2mathml lacks, or converts to MathML that Chromium ignores."""

# The alphabet (None keeps the current one), and whether it is bold.
ALPHABETS: dict[str, tuple[str | None, bool]] = {
    r"\boldsymbol": (None, True),
    r"\pmb": (None, True),
    r"\mathbf": ("UPRIGHT", True),
    r"\mathrm": ("UPRIGHT", False),
    r"\mathnormal": ("", False),
    r"\mathit": ("ITALIC", False),
    r"\mathbb": ("DOUBLE-STRUCK", False),
    r"\mathcal": ("SCRIPT", False),
    r"\mathscr": ("SCRIPT", False),
    r"\mathfrak": ("FRAKTUR", False),
    r"\mathsf": ("SANS-SERIF", False),
    r"\mathtt": ("MONOSPACE", False),
}
# A switch applies to the rest of its group.
FONT_SWITCHES = {f"\\{name}": rf"\math{name}" for name in ("bf", "rm", "it", "cal", "sf", "tt")}
STYLE_SWITCHES = {
    r"\displaystyle": {"displaystyle": "true", "scriptlevel": "0"},
    r"\textstyle": {"displaystyle": "false", "scriptlevel": "0"},
    r"\scriptstyle": {"displaystyle": "false", "scriptlevel": "1"},
    r"\scriptscriptstyle": {"displaystyle": "false", "scriptlevel": "2"},
}
_SIZE_PERCENTAGES = {
    "tiny": 50,
    "scriptsize": 70,
    "footnotesize": 80,
    "small": 90,
    "normalsize": 100,
    "large": 120,
    "Large": 144,
}
STYLE_SWITCHES |= {
    f"\\{name}": {"mathsize": f"{size}%"} for name, size in _SIZE_PERCENTAGES.items()
}
# Widths in mu, which is 1/18 em.
SPACES_MU = {r"\,": 3, r"\:": 4, r"\>": 4, r"\;": 5, r"\!": -3, r"\ ": 5, "~": 5, r"\space": 5}
SPACES_MU |= {r"\thinspace": 3, r"\thickspace": 5, r"\enspace": 9, r"\quad": 18, r"\qquad": 36}
ATOM_TYPES = {
    rf"\math{name}": name for name in ("ord", "op", "bin", "rel", "open", "close", "punct", "inner")
}
# The height, and the atom type ("" takes that of the delimiter).
SIZED_DELIMITERS = {
    f"\\{name}{side}": (size, atom_type)
    for name, size in {"big": "1.2em", "Big": "1.8em", "bigg": "2.4em", "Bigg": "3em"}.items()
    for side, atom_type in {"": "", "l": "open", "r": "close", "m": "rel"}.items()
}
# The mark, and whether it stretches.
ACCENTS = {
    r"\hat": ("ˆ", False),
    r"\check": ("ˇ", False),
    r"\tilde": ("˜", False),
    r"\bar": ("¯", False),
    r"\dot": ("˙", False),
    r"\ddot": ("¨", False),
    r"\breve": ("˘", False),
    r"\acute": ("´", False),
    r"\grave": ("`", False),
    r"\mathring": ("˚", False),
    r"\vec": ("→", False),
    r"\widehat": ("\u0302", True),
    r"\widetilde": ("˜", False),
    r"\overrightarrow": ("\u20d7", True),
    r"\overleftarrow": ("\u20d6", True),
    r"\overbrace": ("⏞", True),
    r"\underbrace": ("⏟", True),
    r"\overbracket": ("⎴", True),
    r"\underbracket": ("⎵", True),
}
# The tag and attributes of the element that wraps the argument.
DECORATIONS = {
    f"\\{name}": ("mrow", {"class": f"tfg-{name}"})
    for name in ("boxed", "cancel", "bcancel", "xcancel", "overline", "underline")
} | {
    r"\phantom": ("mphantom", {}),
    r"\smash": ("mpadded", {"height": "0", "depth": "0"}),
    r"\mathrlap": ("mpadded", {"width": "0"}),
    r"\mathllap": ("mpadded", {"width": "0", "class": "tfg-llap"}),
    r"\mathclap": ("mpadded", {"width": "0", "class": "tfg-clap"}),
}
# Long arrows, since the font's own stretch wrongly or not at all.
LABELLED_ARROWS = {
    r"\xrightarrow": "⟶",
    r"\xleftarrow": "⟵",
    r"\xleftrightarrow": "⟷",
    r"\xmapsto": "⟼",
}
LABELLED_ARROWS |= {r"\xRightarrow": "⟹", r"\xLeftarrow": "⟸"}
COLOURS = {"red", "green", "blue", "cyan", "magenta", "yellow", "black", "white", "gray", "grey"}
COLOURS |= {"brown", "lime", "olive", "orange", "pink", "purple", "teal", "violet", "gold"}
COLOURS |= {f"dark{name}" for name in ("red", "green", "blue", "orange", "gray")}

# Each must expand to one atom.
BUILTIN_MACROS = r"""
\def\dfrac#1#2{{\displaystyle\frac{#1}{#2}}} \def\tfrac#1#2{{\textstyle\frac{#1}{#2}}}
\def\cfrac{\dfrac} \def\binom#1#2{{{#1}\choose{#2}}}
\def\dbinom#1#2{{\displaystyle\binom{#1}{#2}}} \def\tbinom#1#2{{\textstyle\binom{#1}{#2}}}
\def\stackrel#1#2{\mathrel{\overset{#1}{#2}}} \def\substack#1{\begin{subarray}{c}#1\end{subarray}}
\def\iff{\mathrel{\;⟺\;}} \def\implies{\mathrel{\;⟹\;}} \def\impliedby{\mathrel{\;⟸\;}}
\def\operatornamewithlimits{\operatorname*} \def\bmod{\mathbin{\mathrm{mod}}}
\def\mod{{\quad\mathrm{mod}\;}} \def\pmod#1{{\quad(\mathrm{mod}\;#1)}}
\def\colon{\mathpunct{:}} \def\arg{\operatorname{arg}} \def\Bbb{\mathbb}
\def\fbox#1{\boxed{\text{#1}}}
\def\vphantom#1{\mathrlap{\phantom{#1}}} \def\hphantom#1{\smash{\phantom{#1}}}
\def\bold{\mathbf} \def\displaylines#1{\begin{gathered}#1\end{gathered}}
\def\LaTeX{\text{LaTeX}} \def\TeX{\text{TeX}} \def\braket#1{{\left\langle#1\right\rangle}}
\def\bra#1{{\left\langle#1\right|}} \def\ket#1{{\left|#1\right\rangle}}
\def\mathstrut{\vphantom(} \def\strut{\vphantom{\big(}}
"""
