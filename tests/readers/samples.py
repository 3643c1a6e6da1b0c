"""A half adder in every format: carry is a and b, and sum is a xor b."""

HALF_ADDERS = {
    "adder.pla": ".i 2\n.o 2\n.ilb a b\n.ob carry sum\n.p 3\n11 10\n01 01\n10 01\n.e\n",
    "adder.blif": ".model adder\n.inputs a \\\n b\n.outputs carry sum\n"
    ".names a b sum\n00 0\n11 0\n.names a b carry  # and\n11 1\n.end\n",
    "adder.aag": "aag 5 2 0 2 3\n2\n4\n6\n10\n6 4 2\n8 5 3\n10 9 7\ni0 a\ni1 b\no0 carry\no1 sum\n",
    "adder.aig": b"aig 5 2 0 2 3\n6\n10\n\x02\x02\x03\x02\x01\x02i0 a\ni1 b\no0 carry\no1 sum\n",
    "adder.truth": "1000\n0110\n",
    "logisim.txt": "# Truth table\n\na b | carry sum\n~~~~~~~~~~~~~~~\n0 0 | 0 0\n0 1 | 0 1\n"
    "1 0 | 0 1\n1 1 | 1 0\n",
    "friday.csv": "a,b,,carry,sum\n0,0,,0,0\n0,1,,0,1\n1,0,,0,1\n1,1,,1,0\n",
}
