//! A workspace that the first release stored must open whole.
