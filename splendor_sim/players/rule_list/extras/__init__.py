"""The kernels that only some strategies need. They are a library of their own, compiled on use."""
