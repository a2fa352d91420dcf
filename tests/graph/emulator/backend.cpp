/* The CUDA backend's own sources, compiled as C++ against the emulator. */
#include "cuda/backend.cu"
#include "cuda/kernels.cu"
#include "cuda/transfer.cu"
