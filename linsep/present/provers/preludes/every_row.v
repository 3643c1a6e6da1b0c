Definition agrees (y : bool) (score : Z) : bool := eqb y (0 $fires? score).

Lemma agrees_spec y score : agrees y score = true -> (y = true <-> 0 $fires score).
Proof. intros ->%eqb_prop. first [apply Z.leb_le | apply Z.ltb_lt]. Qed.

Lemma every_row rows (score : list Z -> Z) :
  forallb (fun r => agrees (snd r) (score (fst r))) rows = true ->
  forall x y, In (x, y) rows -> (y = true <-> 0 $fires score x).
Proof. intros H x y I. exact (agrees_spec _ _ (proj1 (forallb_forall _ _) H _ I)). Qed.

(* A test of n inputs: `all` runs it on every row, and `always` says that it passes on each. *)
Fixpoint test (n : nat) : Type := match n with O => bool | S n => bool -> test n end.

Fixpoint all (n : nat) : test n -> bool :=
  match n with O => fun p => p | S n => fun p => all n (p false) && all n (p true) end.

Fixpoint always (n : nat) : test n -> Prop :=
  match n with O => fun p => p = true | S n => fun p => forall on, always n (p on) end.

Lemma every_input n : forall p, all n p = true -> always n p.
Proof. induction n; simpl; [trivial|]. intros p [? ?]%andb_prop []; auto. Qed.

Lemma where_defined (defined : bool) y score :
  (if defined then agrees y score else true) = true ->
  defined = true -> (y = true <-> 0 $fires score).
Proof. intros H ->. exact (agrees_spec _ _ H). Qed.
