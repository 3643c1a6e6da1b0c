"""One folder for each question. `contract` says what an answer must have; `registry` lists them."""
