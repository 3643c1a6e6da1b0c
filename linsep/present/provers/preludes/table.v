(* The row number of x: its inputs read in binary, the first being the most significant. *)
Definition row (x : list bool) : Z := fold_left (fun k on => 2 * k + Z.b2z on) x 0.

(* A truth table. Split branches on the first input. Bit k of a Block is row k of the inputs that
   are left. *)
Inductive table := Block (outputs : Z) | Split (off on : table).

Fixpoint lookup (t : table) (x : list bool) : bool :=
  match t with
  | Block outputs => Z.testbit outputs (row x)
  | Split off on => if hd false x then lookup on (tl x) else lookup off (tl x)
  end.
