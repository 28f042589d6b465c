//! Text that is long, dense or repetitive gets its answer or a refusal, in bounded memory.
