/-! All rows are tried at once. Each part of the formula has a truth table, which is one big number
whose bit `k` belongs to row `k`. A sum has one such number for each binary digit (two's complement).
Lean's kernel is fast on big numbers and slow on many small steps. -/

/-- The table of `n` inputs that is true everywhere. -/
def ones (n : Nat) : Nat := 2 ^ 2 ^ n - 1

/-- The table of input `i` of `n`, counted from 0. -/
def column : Nat → Nat → Nat
  | 0, _ => 0
  | n + 1, 0 => ones n <<< 2 ^ n
  | n + 1, i + 1 => column n i <<< 2 ^ n ||| column n i &&& ones n

/-- Adds `a` on the rows of `t`, with carry `c`. -/
def addOn (t : Nat) : List Nat → Int → Nat → List Nat
  | [], _, _ => []
  | p :: ps, a, c =>
    if a % 2 = 1 then (p ^^^ t ^^^ c) :: addOn t ps (a / 2) (p &&& t ||| c &&& (p ^^^ t))
    else (p ^^^ c) :: addOn t ps (a / 2) (p &&& c)

def digits (d : Nat) : List (Int × Nat) → List Nat
  | [] => List.replicate d 0
  | (a, t) :: ts => addOn t (digits d ts) a 0

def bound (ts : List (Int × Nat)) : Nat := (ts.map (·.1.natAbs)).sum

/-- The rows where the sum is negative. The number of digits is proved large enough. -/
def negative (ts : List (Int × Nat)) : Nat :=
  (digits ((bound ts).log2 + 2) ts).getD ((bound ts).log2 + 1) 0

def vote (n : Nat) (quota : Int) (ts : List (Int × Nat)) : Nat :=
  negative ((-quota, ones n) :: ts) ^^^ ones n

def votesAt (k : Nat) (ts : List (Int × Nat)) : List (Int × Bool) :=
  ts.map fun t => (t.1, t.2.testBit k)

/-- On row `k`, the tables hold the lowest `d` digits of `v`. -/
def Holds (k : Nat) : Nat → List Nat → Int → Prop
  | 0, _, _ => True
  | _ + 1, [], _ => False
  | d + 1, p :: ps, v => (p.testBit k ↔ v % 2 = 1) ∧ Holds k d ps (v / 2)

theorem row_lt (x) : row x < 2 ^ x.length := by
  induction x with
  | nil => decide
  | cons on x ih => simp only [row, List.length_cons]; split <;> omega

theorem column_row (x : List Bool) (i) : (column x.length i).testBit (row x) = x.getD i false := by
  induction x generalizing i with
  | nil => simp [column]
  | cons on x ih =>
    have small := row_lt x
    have lo : ¬ 2 ^ x.length ≤ row x := by omega
    have hi : ¬ 2 ^ x.length + row x < 2 ^ x.length := by omega
    cases i <;> cases on <;> simp [column, row, ones, ih, small, lo, hi]

theorem holds_add {k d ps v} (t a c) (h : Holds k d ps v) : Holds k d (addOn t ps a c)
    (v + cond (t.testBit k) a 0 + cond (c.testBit k) 1 0) := by
  fun_induction Holds k d ps v generalizing a c with
  | case1 => simp [Holds]
  | case2 => contradiction
  | case3 d p ps v ih =>
    have hp := h.1
    rw [addOn]
    split <;> refine ⟨?_, cast (congrArg _ ?_) (ih _ _ h.2)⟩ <;>
      simp only [Nat.testBit_xor, Nat.testBit_and, Nat.testBit_or] <;>
      generalize p.testBit k = p at hp <;> cases p <;> cases c.testBit k <;> cases t.testBit k <;>
      simp at hp ⊢ <;> omega

theorem holds_digits (k d ts) : Holds k d (digits d ts) (tally (votesAt k ts)) := by
  induction ts with
  | nil => induction d <;> simp_all [Holds, digits, votesAt, tally, List.replicate]
  | cons t ts ih => simpa [digits, votesAt, tally, Int.add_comm] using holds_add t.2 t.1 0 ih

theorem holds_sign {k d ps v} (h : Holds k (d + 1) ps v) (hv : v.natAbs < 2 ^ d ∨ v = -(2 ^ d : Nat)) :
    (ps.getD d 0).testBit k ↔ v < 0 := by
  induction d generalizing ps v with
  | zero => cases ps <;> grind [Holds]
  | succ d ih =>
    obtain _ | ⟨p, ps⟩ := ps
    · contradiction
    rw [List.getD_cons_succ, ih h.2] <;> omega

theorem tally_le (k ts) : (tally (votesAt k ts)).natAbs ≤ bound ts := by
  induction ts with
  | nil => exact Nat.le_refl 0
  | cons t ts ih => cases h : t.2.testBit k <;> simp [votesAt, tally, bound, h] at ih ⊢ <;> omega

theorem negative_row (k ts) : (negative ts).testBit k = decide (tally (votesAt k ts) < 0) :=
  Bool.eq_iff_iff.mpr <| (holds_sign (holds_digits k _ ts)
    (.inl (Nat.lt_of_le_of_lt (tally_le k ts) Nat.lt_log2_self))).trans decide_eq_true_iff.symm

/-- On row `k` of `n` inputs, table `t` says `v`. The next two say so of lists. -/
structure Bit (n k t : Nat) (v : Bool) : Prop where
  small : k < 2 ^ n
  eq : t.testBit k = v

structure Bits (n k : Nat) (ts : List Nat) (vs : List Bool) : Prop where
  small : k < 2 ^ n
  eq : ts.map (·.testBit k) = vs

structure Votes (n k : Nat) (ts : List (Int × Nat)) (vs : List (Int × Bool)) : Prop where
  small : k < 2 ^ n
  eq : votesAt k ts = vs

variable {n k t u : Nat} {p q : Bool}

theorem Bit.table (n) (x : List Bool) (h : x.length = n) (t) : Bit n (row x) t (t.testBit (row x)) :=
  ⟨h ▸ row_lt x, rfl⟩
theorem Bit.input (n) (x : List Bool) (h : x.length = n) (i v) (e : x.getD i false = v) :
    Bit n (row x) (column n i) v := ⟨h ▸ row_lt x, h ▸ e ▸ column_row x i⟩
theorem Bit.yes (a : Bit n k t p) : Bit n k (ones n) true := ⟨a.small, by simp [ones, a.small]⟩
theorem Bit.no (a : Bit n k t p) : Bit n k 0 false := ⟨a.small, by simp⟩
theorem Bit.not (a : Bit n k t p) : Bit n k (t ^^^ ones n) (!p) := ⟨a.small, by simp [a.eq, a.yes.eq]⟩
theorem Bit.and (a : Bit n k t p) (b : Bit n k u q) : Bit n k (t &&& u) (p && q) :=
  ⟨a.small, by simp [a.eq, b.eq]⟩
theorem Bit.or (a : Bit n k t p) (b : Bit n k u q) : Bit n k (t ||| u) (p || q) :=
  ⟨a.small, by simp [a.eq, b.eq]⟩
theorem Bit.xor (a : Bit n k t p) (b : Bit n k u q) : Bit n k (t ^^^ u) (p ^^ q) :=
  ⟨a.small, by simp [a.eq, b.eq]⟩
theorem Bit.implies (a : Bit n k t p) (b : Bit n k u q) : Bit n k (t ^^^ ones n ||| u) (p ==> q) :=
  a.not.or b
theorem Bit.iff (a : Bit n k t p) (b : Bit n k u q) : Bit n k (t ^^^ u ^^^ ones n) (p == q) := by
  cases p <;> cases q <;> exact (a.xor b).not

theorem Bit.noVoters (a : Bit n k t p) : Bits n k [] [] := ⟨a.small, rfl⟩
theorem Bit.noVotes (a : Bit n k t p) : Votes n k [] [] := ⟨a.small, rfl⟩
theorem Bits.cons {ts vs} (a : Bit n k t p) (h : Bits n k ts vs) : Bits n k (t :: ts) (p :: vs) :=
  ⟨a.small, by simp [a.eq, h.eq]⟩
theorem Votes.cons {ts vs} (w) (a : Bit n k t p) (h : Votes n k ts vs) :
    Votes n k ((w, t) :: ts) ((w, p) :: vs) := ⟨a.small, by simp [votesAt, a.eq, ← h.eq]⟩

theorem Bit.weighted {ts vs} (quota) (h : Votes n k ts vs) :
    Bit n k (vote n quota ts) (atleast_weighted quota vs) := by
  obtain ⟨small, rfl⟩ := h
  have one : (ones n).testBit k = true := by simp [ones, small]
  have sum : tally (votesAt k ((-quota, ones n) :: ts)) = -quota + tally (votesAt k ts) := by
    simp [votesAt, tally, one]
  refine ⟨small, ?_⟩
  rw [vote, Nat.testBit_xor, negative_row, sum, one, atleast_weighted]
  grind

theorem Bit.counted {ts vs} (quota) (h : Bits n k ts vs) :
    Bit n k (vote n quota (ts.map (1, ·))) (atleast quota vs) :=
  Bit.weighted quota ⟨h.small, by simp [votesAt, ← h.eq]⟩

theorem tally_dot (k w) (ts : List Nat) :
    tally (votesAt k (List.zip w ts)) = dot w (bits (ts.map (·.testBit k))) := by
  induction w generalizing ts with
  | nil => rfl
  | cons a w ih =>
    obtain _ | ⟨t, ts⟩ := ts
    · rfl
    have := ih ts
    cases h : t.testBit k <;> simp_all [votesAt, tally, dot, bits]

/-- Where the function is defined it has the unit's table, so it has the unit's output. -/
theorem agrees {ts vs} (f : Bit n k t p) (defined : Bit n k u q) (x : Bits n k ts vs) (w b)
    (same : vote n ($least - b) (List.zip w ts) &&& u = t &&& u) (h : q = true) :
    p = true ↔ 0 $fires dot w (bits vs) + b := by
  have unit := Bit.weighted (ts := List.zip w ts) ($least - b) ⟨f.small, rfl⟩
  have same := congrArg (·.testBit k) same
  simp only [Nat.testBit_and, defined.eq, h, Bool.and_true, f.eq, unit.eq] at same
  rw [← same, atleast_weighted, tally_dot, x.eq, decide_eq_true_iff]
  omega
