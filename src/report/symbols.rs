//! The LaTeX for characters outside ASCII, in commands that need no package.

use unicode_normalization::UnicodeNormalization;

/// Each character, followed by its command in a formula.
const MATH: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ϑ\vartheta ι\iota κ\kappa
    λ\lambda μ\mu µ\mu ν\nu ξ\xi οo π\pi ϖ\varpi ρ\rho ϱ\varrho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega
    ΑA ΒB Γ\Gamma Δ\Delta ∆\Delta ΕE ΖZ ΗH Θ\Theta ΙI ΚK Λ\Lambda ΜM ΝN Ξ\Xi ΟO Π\Pi ΡP Σ\Sigma ΤT Υ\Upsilon Φ\Phi ΧX Ψ\Psi Ω\Omega
    ≤\le ≥\ge ⩽\le ⩾\ge ≠\ne ≈\approx ≃\simeq ≅\cong ≡\equiv ∼\sim ∝\propto ≪\ll ≫\gg ≺\prec ≻\succ ⪯\preceq ⪰\succeq ≼\preceq ≽\succeq
    ≍\asymp ≲\stackrel{<}{\sim} ≳\stackrel{>}{\sim} ≔:= ≜\stackrel{\triangle}{=}
    −- ±\pm ∓\mp ×\times ÷\div ·\cdot ⋅\cdot ∙\cdot ∘\circ ∗\ast ⋆\star ★\star ⊗\otimes ⊕\oplus ⊙\odot ⁄/ ∕/ √\surd •\bullet °{}^\circ
    ∇\nabla ∂\partial ∞\infty ∑\sum ∏\prod ∫\int ℓ\ell ℏ\hbar ⊤\top ⊥\perp ′{}' ″{}'' ⋯\cdots †\dagger
    ‖\| ∥\| ∣| ⟨\langle ⟩\rangle 〈\langle 〉\rangle ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil
    ∈\in ∉\notin ∋\ni ⊂\subset ⊃\supset ⊆\subseteq ⊇\supseteq ∪\cup ∩\cap ∖\setminus ∅\emptyset ∀\forall ∃\exists ¬\neg ∧\wedge ∨\vee
    →\to ←\leftarrow ↔\leftrightarrow ↦\mapsto ↑\uparrow ↓\downarrow ⇒\Rightarrow ⇐\Leftarrow ⇔\Leftrightarrow ⟹\Longrightarrow ✓\surd
    ℝ\mathbf{R} ℕ\mathbf{N} ℤ\mathbf{Z} ℚ\mathbf{Q} ℂ\mathbf{C} ℙ\mathbf{P} 𝔼\mathbf{E} 𝒪\mathcal{O} ℒ\mathcal{L}";

/// The same in running text.
const TEXT: &str = r"–-- —--- ‐- ‑- ‒-- ‘` ’' “`` ”'' „,, «`` »'' …\dots ß\ss æ\ae Æ\AE œ\oe Œ\OE ø\o Ø\O ł\l Ł\L ı\i đd ĐD
    §\S ¶\P ©\copyright £\pounds €\texteuro ¡!` ¿?`";

/// Each combining accent, with its commands in text and in a formula. The ogonek has none in LaTeX's default encoding.
const ACCENTS: [(char, &str, Option<&str>); 13] = [
    ('\u{300}', "`", Some("grave")),
    ('\u{301}', "'", Some("acute")),
    ('\u{302}', "^", Some("hat")),
    ('\u{303}', "~", Some("tilde")),
    ('\u{304}', "=", Some("bar")),
    ('\u{306}', "u", Some("breve")),
    ('\u{307}', ".", Some("dot")),
    ('\u{308}', "\"", Some("ddot")),
    ('\u{30a}', "r", None),
    ('\u{30b}', "H", None),
    ('\u{30c}', "v", Some("check")),
    ('\u{327}', "c", None),
    ('\u{328}', "c", None),
];

const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵀᵏᵗᵈᵖ";
const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₒₓₕₖₗₘₙₚₛₜᵢⱼᵣᵤᵥ";

/// How a character is set.
pub(super) enum Setting {
    Math(String),
    Text(String),
}

fn look_up(table: &'static str, character: char) -> Option<&'static str> {
    table.split_ascii_whitespace().find_map(|entry| entry.strip_prefix(character))
}

fn in_a_formula(character: char) -> Option<String> {
    look_up(MATH, character).map(str::to_owned).or_else(|| character.is_ascii().then(|| character.to_string()))
}

pub(super) fn accent(mark: char) -> Option<(&'static str, Option<&'static str>)> {
    ACCENTS.iter().find(|(own, ..)| *own == mark).map(|&(_, in_text, in_a_formula)| (in_text, in_a_formula))
}

/// None for a character that pdfLaTeX has no glyph for.
pub(super) fn setting(character: char) -> Option<Setting> {
    // What it is a variant of: `2` for `²`, and `x` for a bold `𝐱`.
    let plain = || character.nfkc().map(in_a_formula).collect::<Option<String>>();
    Some(match character {
        _ if let Some(command) = look_up(MATH, character) => Setting::Math(command.to_owned()),
        _ if let Some(command) = look_up(TEXT, character) => Setting::Text(format!("{{{command}}}")),
        _ if SUPERSCRIPTS.contains(character) => Setting::Math(format!("{{}}^{{{}}}", plain()?)),
        _ if SUBSCRIPTS.contains(character) => Setting::Math(format!("{{}}_{{{}}}", plain()?)),
        _ if character.is_alphanumeric() => Setting::Math(plain()?),
        _ => return None,
    })
}
