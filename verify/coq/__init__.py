"""Rechecking the formal proofs with Coq, which is an optional program on PATH."""
