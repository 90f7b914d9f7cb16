package mathml

import (
	"html"
	"strings"
	"sync"
)

type kind uint8

const (
	letter kind = iota + 1
	upright
	operator
	fence
	large    // takes limits, as a sum does
	function // a word, such as sin
	limit    // a word that takes limits
	gap      // its text is a width
)

type symbol struct {
	kind kind
	text string
}

func (s symbol) element(font string) string {
	text := html.EscapeString(s.text)
	switch s.kind {
	case letter, upright:
		if s.kind == upright || font == "mathrm" {
			return tag(`mi mathvariant="normal"`, text)
		}
		return tag("mi", styled(text, font))
	case fence:
		return tag(`mo stretchy="false" lspace="0" rspace="0"`, text)
	case function:
		return tag("mrow", space("0.1"), tag(`mi mathvariant="normal"`, text))
	case limit:
		return tag(`mo movablelimits="true" lspace="0.1em" rspace="0.17em"`, text)
	case gap:
		return space(text)
	case operator, large:
	}
	return tag("mo", text)
}

// symbols holds the tokens that take no argument.
var symbols = sync.OnceValue(func() map[string]symbol {
	all := map[string]symbol{"-": {operator, "−"}, "*": {operator, "∗"}, "~": {gap, "0.33"}, `\ `: {gap, "0.33"}}
	for _, mark := range "()[]|/" {
		all[string(mark)] = symbol{fence, string(mark)}
	}
	for k, list := range map[kind]string{
		letter: `alpha=α beta=β gamma=γ delta=δ epsilon=ϵ varepsilon=ε zeta=ζ eta=η theta=θ vartheta=ϑ iota=ι kappa=κ lambda=λ mu=μ nu=ν xi=ξ pi=π
			varpi=ϖ rho=ρ varrho=ϱ sigma=σ varsigma=ς tau=τ upsilon=υ phi=ϕ varphi=φ chi=χ psi=ψ omega=ω ell=ℓ hbar=ℏ imath=ı jmath=ȷ partial=∂`,
		upright: `Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Upsilon=Υ Phi=Φ Psi=Ψ Omega=Ω infty=∞ nabla=∇ emptyset=∅ varnothing=∅ aleph=ℵ
			Re=ℜ Im=ℑ wp=℘ top=⊤ bot=⊥ angle=∠ triangle=△ square=□ blacksquare=■ prime=′ dagger=† degree=° checkmark=✓ forall=∀ exists=∃ nexists=∄
			dots=… ldots=… cdots=⋯ vdots=⋮ ddots=⋱ % $ & # _ R=ℝ N=ℕ Z=ℤ`,
		operator: `pm=± mp=∓ times=× div=÷ cdot=⋅ ast=∗ star=⋆ circ=∘ bullet=∙ oplus=⊕ ominus=⊖ otimes=⊗ odot=⊙ cap=∩ cup=∪ setminus=∖ wedge=∧
			land=∧ vee=∨ lor=∨ neg=¬ lnot=¬ le=≤ leq=≤ leqslant=⩽ ge=≥ geq=≥ geqslant=⩾ lt=< gt=> ne=≠ neq=≠ ll=≪ gg=≫ approx=≈ sim=∼ simeq=≃
			lesssim=≲ gtrsim=≳ cong=≅ equiv=≡ propto=∝ coloneqq=≔ triangleq=≜ prec=≺ succ=≻ preceq=⪯ succeq=⪰ in=∈ notin=∉ ni=∋ subset=⊂ supset=⊃
			subseteq=⊆ supseteq=⊇ subsetneq=⊊ mid=∣ nmid=∤ parallel=∥ perp=⊥ vdash=⊢ models=⊨ to=→ rightarrow=→ gets=← leftarrow=← leftrightarrow=↔
			Rightarrow=⇒ Leftarrow=⇐ Leftrightarrow=⇔ implies=⟹ impliedby=⟸ iff=⟺ mapsto=↦ longrightarrow=⟶ longleftarrow=⟵ Longrightarrow=⟹
			Longleftrightarrow=⟺ hookrightarrow=↪ rightleftharpoons=⇌ uparrow=↑ downarrow=↓ therefore=∴ because=∵ colon=: bmod=mod mod
			int=∫ iint=∬ iiint=∭ oint=∮`,
		fence:    `{ } |=‖ lbrace={ rbrace=} langle=⟨ rangle=⟩ lfloor=⌊ rfloor=⌋ lceil=⌈ rceil=⌉ vert=| lvert=| rvert=| Vert=‖ lVert=‖ rVert=‖ backslash=\`,
		large:    "sum=∑ prod=∏ coprod=∐ bigcup=⋃ bigcap=⋂ bigvee=⋁ bigwedge=⋀ bigoplus=⨁ bigotimes=⨂",
		function: "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg arg deg dim hom ker",
		limit:    "lim liminf limsup max min sup inf det gcd Pr argmax argmin",
		gap:      ",=0.17 :=0.22 ;=0.28 !=-0.17 quad=1 qquad=2",
	} {
		for name, text := range pairs(list) {
			all[`\`+name] = symbol{k, text}
		}
	}
	return all
})

var accents = sync.OnceValue(func() map[string]string {
	return pairs(`hat=ˆ widehat=^ tilde=˜ widetilde=~ bar=¯ overline=‾ underline=_ vec=→ overrightarrow=→ overleftarrow=←
		dot=˙ ddot=¨ check=ˇ breve=˘ acute=´ overbrace=⏞ underbrace=⏟`)
})

// pairs reads a list of name=text, in which a name alone is its own text.
func pairs(list string) map[string]string {
	all := map[string]string{}
	for entry := range strings.FieldsSeq(list) {
		name, text, found := strings.Cut(entry, "=")
		if !found {
			text = name
		}
		all[name] = text
	}
	return all
}

// styled moves letters and digits to one of Unicode's mathematical alphabets.
func styled(text, font string) string {
	var capital, zero rune
	var elsewhere string // pairs of a letter and the older character that fills its gap
	switch font {
	case "mathbf", "textbf", "boldsymbol", "bm":
		capital, zero = '𝐀', '𝟎'
	case "mathbb":
		capital, zero, elsewhere = '𝔸', '𝟘', "CℂHℍNℕPℙQℚRℝZℤ"
	case "mathcal", "mathscr":
		capital, elsewhere = '𝒜', "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ"
	case "mathfrak":
		capital, elsewhere = '𝔄', "CℭHℌIℑRℜZℨ"
	case "mathsf", "textsf":
		capital, zero = '𝖠', '𝟢'
	case "mathtt", "texttt":
		capital, zero = '𝙰', '𝟶'
	default:
		return text
	}
	return strings.Map(func(r rune) rune {
		switch i := strings.IndexRune(elsewhere, r); {
		case latin(r) && i >= 0:
			return []rune(elsewhere[i+1:])[0]
		case r >= 'A' && r <= 'Z':
			return capital + r - 'A'
		case r >= 'a' && r <= 'z':
			return capital + 26 + r - 'a'
		case r >= '0' && r <= '9' && zero != 0:
			return zero + r - '0'
		case r >= 'α' && r <= 'ω' && capital == '𝐀':
			return '𝜶' + r - 'α'
		}
		return r
	}, text)
}
