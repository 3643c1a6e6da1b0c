/-! ## Part 1: the terms of the claim (read this) -/

/-- `w · x`: the sum of the weights whose input is on. -/
def dot : List Int → List Bool → Int
  | a :: w, on :: x => (if on then a else 0) + dot w x
  | _, _ => 0

/-- The row number of `x`: its inputs read in binary, the first being the most significant. -/
def row : List Bool → Nat
  | [] => 0
  | on :: x => (if on then 2 ^ x.length else 0) + row x

/-! ## Part 2: the checker and its proof (Lean checks this; you may skip it)

`w · x + b` is computed for all rows at once: one big number per binary digit (two's complement),
whose bit `k` belongs to row `k`. The kernel is fast on big numbers and slow on many small steps. -/

/-- The table of `n` inputs that is true everywhere. -/
def ones (n : Nat) : Nat := 2 ^ 2 ^ n - 1

/-- The lowest `d` digits of `b`, as tables of no inputs. -/
def const : Nat → Int → List Nat
  | 0, _ => []
  | d + 1, b => (if b % 2 = 1 then 1 else 0) :: const d (b / 2)

/-- Puts an input of weight `a` before `n` others: the new upper half adds `a`, with carry `c`. -/
def extend (n : Nat) : List Nat → Int → Nat → List Nat
  | [], _, _ => []
  | p :: ps, a, c =>
    let q := if a % 2 = 1 then ones n else 0
    ((p ^^^ q ^^^ c) <<< 2 ^ n ||| p &&& ones n) :: extend n ps (a / 2) (p &&& q ||| c &&& (p ^^^ q))

def digits (d : Nat) (b : Int) : List Int → List Nat
  | [] => const d b
  | a :: w => extend w.length (digits d b w) a 0

/-- The unit's own table: the negated sign digit. `d` is proved large enough, so no overflow. -/
def tableOf (w : List Int) (b : Int) : Nat :=
  let d := ((w.map Int.natAbs).sum + b.natAbs).log2 + 1
  (digits (d + 1) b w).getD d 0 ^^^ ones w.length

/-- On row `k`, the tables hold the lowest `d` digits of `v`. -/
def Holds (k : Nat) : Nat → List Nat → Int → Prop
  | 0, _, _ => True
  | _ + 1, [], _ => False
  | d + 1, p :: ps, v => (p.testBit k ↔ v % 2 = 1) ∧ Holds k d ps (v / 2)

theorem row_lt (x) : row x < 2 ^ x.length := by
  induction x <;> grind [row]

theorem dot_le (w x) : (dot w x).natAbs ≤ (w.map Int.natAbs).sum := by
  fun_induction dot w x <;> grind

theorem holds_const (d b) : Holds 0 d (const d b) b := by
  induction d generalizing b <;> grind [Holds, const]

theorem holds_extend {n k d ps v} (a c) (hk : k < 2 ^ n) (h : Holds k d ps v) :
    Holds k d (extend n ps a c) v ∧
    Holds (2 ^ n + k) d (extend n ps a c) (v + a + if c.testBit k then 1 else 0) := by
  fun_induction Holds k d ps v generalizing a c with
  | case1 => simp [Holds]
  | case2 => contradiction
  | case3 d p ps v ih =>
    have lo : ¬ 2 ^ n ≤ k := by omega
    have hi : ¬ 2 ^ n + k < 2 ^ n := by omega
    have hq : (if a % 2 = 1 then ones n else 0).testBit k = decide (a % 2 = 1) := by
      split <;> simp [ones, *]
    simp only [extend, Holds]
    generalize (if a % 2 = 1 then ones n else 0) = q at hq
    have ⟨ih₁, ih₂⟩ := ih (a / 2) (p &&& q ||| c &&& (p ^^^ q)) h.2
    have hp := h.1
    refine ⟨⟨?_, ih₁⟩, ?_, cast (congrArg _ ?_) ih₂⟩ <;>
      cases hc : c.testBit k <;> cases hb : p.testBit k <;>
      simp [ones, hq, hc, hb, hk, lo, hi] at hp ⊢ <;> omega

theorem holds_digits (d b w x) (h : x.length = w.length) :
    Holds (row x) d (digits d b w) (dot w x + b) := by
  induction w generalizing x with
  | nil => simp_all [row, dot, digits, holds_const]
  | cons a w ih =>
    obtain _ | ⟨on, x⟩ := x
    · contradiction
    have hx : x.length = w.length := by simpa using h
    have := holds_extend a 0 (hx ▸ row_lt x) (ih x hx)
    cases on <;> grind [row, dot, digits]

theorem holds_sign {k d ps v} (h : Holds k (d + 1) ps v) (hv : v.natAbs < 2 ^ d ∨ v = -(2 ^ d : Nat)) :
    (ps.getD d 0).testBit k ↔ v < 0 := by
  induction d generalizing ps v with
  | zero => cases ps <;> grind [Holds]
  | succ d ih =>
    obtain _ | ⟨p, ps⟩ := ps
    · contradiction
    rw [List.getD_cons_succ, ih h.2] <;> omega

theorem sound {n w b} (t) (ok : w.length = n ∧ tableOf w b = t) :
    ∀ x, x.length = n → (t.testBit (row x) = true ↔ 0 ≤ dot w x + b) := by
  obtain ⟨rfl, rfl⟩ := ok
  intro x hx
  have := dot_le w x
  have := @Nat.lt_log2_self ((w.map Int.natAbs).sum + b.natAbs)
  have := holds_sign (holds_digits (((w.map Int.natAbs).sum + b.natAbs).log2 + 2) b w x hx) (by omega)
  have lt : row x < 2 ^ w.length := hx ▸ row_lt x
  simp only [tableOf, ones, Nat.testBit_xor, Nat.testBit_two_pow_sub_one, lt]
  grind

/-- Rows outside `defined` are don't-cares. -/
theorem agrees {n w b} (t defined) (ok : w.length = n ∧ tableOf w b &&& defined = t &&& defined) :
    ∀ x, x.length = n → defined.testBit (row x) → (t.testBit (row x) = true ↔ 0 ≤ dot w x + b) := by
  intro x hx hd
  have same := congrArg (·.testBit (row x)) ok.2
  simp only [Nat.testBit_and, hd, Bool.and_true] at same
  exact same ▸ sound _ ⟨ok.1, rfl⟩ x hx
