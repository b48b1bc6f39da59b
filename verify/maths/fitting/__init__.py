"""Between exact equations and fits in floats: the scaled copy that floats work on, and the ways back."""
