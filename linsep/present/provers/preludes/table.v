(* The row number of x: its inputs read in binary, the first being the most significant. *)
Definition number (x : list bool) : Z := fold_left (fun k on => 2 * k + Z.b2z on) x 0.

(* Split branches on the first input. Bit k of a Block is row k of the inputs that are left:
   in `defined` whether the row has an output, and in `outputs` that output. *)
Inductive table := Block (outputs defined : Z) | Split (off on : table).

Fixpoint lookup (t : table) (x : list bool) : option bool :=
  match t with
  | Block outputs defined =>
    let k := number x in if Z.testbit defined k then Some (Z.testbit outputs k) else None
  | Split off on => if hd false x then lookup on (tl x) else lookup off (tl x)
  end.
