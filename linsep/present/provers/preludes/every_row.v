Require Import ZArith List Bool.
Import ListNotations.
Open Scope Z_scope.

(** Part 1: the terms of the claim (read this) *)

(* w . x: each weight times its input, added up. *)
Fixpoint dot (w x : list Z) : Z :=
  match w, x with
  | a :: w, v :: x => a * v + dot w x
  | _, _ => 0
  end.

(** Part 2: trying every row (Coq checks this; you may skip it) *)

Definition agrees (y : bool) (score : Z) : bool := eqb y (0 $fires? score).

Lemma agrees_spec y score : agrees y score = true -> (y = true <-> 0 $fires score).
Proof. intros ->%eqb_prop. first [apply Z.leb_le | apply Z.ltb_lt]. Qed.

(* p holds on all 2^n inputs. *)
Fixpoint all (n : nat) (p : list bool -> bool) : bool :=
  match n with
  | O => p []
  | S n => all n (fun x => p (false :: x)) && all n (fun x => p (true :: x))
  end.

Lemma all_spec x : forall p, all (length x) p = true -> p x = true.
Proof.
  induction x as [|on x IH]; simpl; intros p H; [exact H|].
  apply andb_prop in H as [H0 H1]. destruct on; [exact (IH _ H1) | exact (IH _ H0)].
Qed.

Lemma every_input n (f : list bool -> option bool) (score : list bool -> Z) :
  all n (fun x => match f x with Some y => agrees y (score x) | None => true end) = true ->
  forall x y, length x = n -> f x = Some y -> (y = true <-> 0 $fires score x).
Proof. intros H x y <- E. apply all_spec in H. rewrite E in H. now apply agrees_spec. Qed.

Lemma every_row rows (score : list Z -> Z) :
  forallb (fun r => agrees (snd r) (score (fst r))) rows = true ->
  forall x y, In (x, y) rows -> (y = true <-> 0 $fires score x).
Proof. intros H x y I. exact (agrees_spec _ _ (proj1 (forallb_forall _ _) H _ I)). Qed.
