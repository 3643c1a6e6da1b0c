(* magic-square is not linearly separable. Check with: coqc FILE.v, where FILE is letters, digits
   and _
   The inputs, in order: c1..c9. *)
Require Import Reals Lra ZArith List Bool.
Import ListNotations.
Open Scope Z_scope.

(** Part 1: the terms of the claim (read this) *)

(* w . x: each real weight times its input, added up. *)
Fixpoint dot (w : list R) (x : list Z) : R :=
  match w, x with
  | a :: w, v :: x => (a * IZR v + dot w x)%R
  | _, _ => 0%R
  end.

(** Part 2: Farkas' lemma (Coq checks this; you may skip it) *)

Fixpoint add (u v : list Z) : list Z :=
  match u, v with
  | a :: u, b :: v => a + b :: add u v
  | [], v => v
  | u, [] => u
  end.

Lemma dot_add w : forall u v, dot w (add u v) = (dot w u + dot w v)%R.
Proof. induction w; intros [|p u] [|q v]; simpl; rewrite ?IHw, ?plus_IZR; lra. Qed.

Lemma dot_scale m w : forall x, dot w (map (Z.mul m) x) = (IZR m * dot w x)%R.
Proof. induction w; intros [|v x]; simpl; rewrite ?IHw, ?mult_IZR; lra. Qed.

Lemma dot_zero w : forall x, forallb (Z.eqb 0) x = true -> dot w x = 0%R.
Proof.
  induction w; intros [|[] x] H; try discriminate; simpl; trivial. rewrite (IHw x H). lra.
Qed.

Section Farkas.
  (* Outputs are looked up in the function, never taken from the certificate. *)
  Variables (Key : Type) (row : Key -> option (list Z * bool)).

  (* The true rows minus the false rows, with a first column for the bias,
     and whether any of their inequalities is strict. *)
  Fixpoint total (c : list (positive * Key)) : list Z * bool :=
    match c with
    | [] => ([], false)
    | (m, k) :: c =>
      let (sum, strict) := total c in
      match row k with
      | Some (x, y) =>
        (add (map (Z.mul (if y then Zpos m else - Zpos m)) (1 :: x)) sum, eqb y false || strict)
      | None => (sum, strict)
      end
    end.

  Definition balances c := let (sum, strict) := total c in strict && forallb (Z.eqb 0) sum.

  Variables (w : list R) (b : R).
  Hypothesis agrees : forall k x y, row k = Some (x, y) -> (y = true <-> (0 <= dot w x + b)%R).

  Lemma gain c : let (sum, strict) := total c in
    (0 <= dot (b :: w) sum)%R /\ (strict = true -> (0 < dot (b :: w) sum)%R).
  Proof.
    induction c as [|[m k] c IH]; cbn [total].
    - simpl. split; [lra | discriminate].
    - destruct (total c) as [sum strict], (row k) as [[x y]|] eqn:found; [|exact IH].
      destruct (agrees k x y found) as [fires silent], IH as [weak strong].
      rewrite dot_add, dot_scale.
      replace (dot (b :: w) (1 :: x)) with (dot w x + b)%R by (simpl; lra).
      assert (0 < IZR (Zpos m))%R by now apply IZR_lt.
      destruct y; [specialize (fires eq_refl) | assert (~ (0 <= dot w x + b)%R) by
        (intro p; discriminate (silent p))]; rewrite ?opp_IZR; clear silent; cbn [eqb orb];
        (split; [|intro s; try specialize (strong s)]); nra.
  Qed.

  (* The two sides of a core get the same total score, yet a unit would put one above the other. *)
  Lemma farkas c : balances c = true -> False.
  Proof.
    unfold balances. pose proof (gain c) as g. destruct (total c) as [sum strict].
    intros [s zero]%andb_prop. rewrite (dot_zero _ _ zero) in g. specialize (proj2 g s). lra.
  Qed.
End Farkas.

(** Part 3: the function and the theorem (read this) *)

Definition all_of (xs : list bool) : bool := forallb (fun on => on) xs.
Definition odd (xs : list bool) : bool := fold_right xorb false xs.
Definition at_least (quota : Z) (votes : list (Z * bool)) : bool :=
  quota <=? fold_right (fun vote sum => fst vote * Z.b2z (snd vote) + sum) 0 votes.

(* The output on a row, if it has one. x i is input i, counted from 1. *)
Definition f (inputs : list bool) : option bool :=
  let x i := nth (Z.to_nat (i - 1)) inputs false in
  let g1 := at_least 4 [(1, x 1); (1, x 2); (1, x 3); (1, x 4); (1, x 5); (1, x 6); (1, x 7); (1, x 8); (1, x 9)] in
  let g2 := at_least 3 [(1, x 1); (1, x 2); (1, x 3); (1, x 4); (1, x 5); (1, x 6); (1, x 7); (1, x 8); (1, x 9)] in
  let g3 := at_least 16 [(1, x 1); (2, x 2); (3, x 3); (4, x 4); (5, x 5); (6, x 6); (7, x 7); (8, x 8); (9, x 9)] in
  let g4 := all_of [g2; g3] in
  let g5 := all_of [x 4; x 9; x 2] in
  let g6 := all_of [x 3; x 5; x 7] in
  let g7 := all_of [x 8; x 1; x 6] in
  let g8 := all_of [negb (g5); negb (g6); negb (g7)] in
  let g9 := all_of [negb (g1); negb (g4); g8] in
  if negb (false) then Some (negb (g9)) else None.

(* The inputs of row k: its n binary digits, the most significant first. *)
Definition digits (n : nat) (k : Z) := rev (map (fun i => Z.testbit k (Z.of_nat i)) (seq 0 n)).

(* The core: multipliers, with the places of their rows. *)
Definition core := [(1%positive, 84); (1%positive, 98); (1%positive, 140); (1%positive, 161);
  (1%positive, 266); (1%positive, 273)].

(* No real weights and bias give the function's output on every row. *)
Theorem not_separable : ~ exists (w : list R) (b : R),
  forall x y, length x = 9%nat -> f x = Some y ->
    (y = true <-> (0 <= dot w (map Z.b2z x) + b)%R).
Proof.
  intros (w & b & h).
  refine (farkas Z (fun k => option_map (pair (map Z.b2z (digits 9 k))) (f (digits 9 k))) w (b)%R _ core _).
  - intros k x y found.
    assert (size : length (digits 9 k) = 9%nat)
      by (unfold digits; now rewrite rev_length, map_length, seq_length).
    revert found size. generalize (digits 9 k). intros row found size.
    destruct (f row) eqn:output; [|discriminate found].
    injection found as <- <-. exact (h _ _ size output).
  - vm_cast_no_check (eq_refl true). (* Qed runs the check. *)
Qed.

Print Assumptions not_separable.
