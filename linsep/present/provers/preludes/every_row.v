Definition agrees (y : bool) (score : Z) : bool := eqb y (0 $fires? score).

Lemma agrees_spec y score : agrees y score = true -> (y = true <-> 0 $fires score).
Proof. intros ->%eqb_prop. first [apply Z.leb_le | apply Z.ltb_lt]. Qed.

Definition has_sign (y : bool) (score : Z) : bool := Z.sgn score =? if y then 1 else -1.

Lemma has_sign_spec y score : has_sign y score = true -> Z.sgn score = if y then 1 else -1.
Proof. apply Z.eqb_eq. Qed.

Lemma every_row rows (p : list Z -> bool -> bool) :
  forallb (fun r => p (fst r) (snd r)) rows = true -> forall x y, In (x, y) rows -> p x y = true.
Proof. intros H x y listed. exact (proj1 (forallb_forall _ _) H _ listed). Qed.

(* A test of n inputs: `all` runs it on every row, and `always` says that it passes on each. *)
Fixpoint test (n : nat) : Type := match n with O => bool | S n => bool -> test n end.

Fixpoint all (n : nat) : test n -> bool :=
  match n with O => fun p => p | S n => fun p => all n (p false) && all n (p true) end.

Fixpoint always (n : nat) : test n -> Prop :=
  match n with O => fun p => p = true | S n => fun p => forall on, always n (p on) end.

Lemma every_input n : forall p, all n p = true -> always n p.
Proof. induction n; simpl; [trivial|]. intros p [? ?]%andb_prop []; auto. Qed.

Lemma where_defined (defined p : bool) :
  defined = true -> (if defined then p else true) = true -> p = true.
Proof. now intros ->. Qed.
