"""Files that state their own shape or types: ARFF, LIBSVM, Parquet and workbooks."""
