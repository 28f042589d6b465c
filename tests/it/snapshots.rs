//! What other programs rely on, byte for byte.
