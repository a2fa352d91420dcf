/* Stands in for src/cuda in a build without it. */
#include "graph/backend.h"

unknot_status uk_cuda_open(uk_backend **backend, unknot_error *error) {
  *backend = NULL;
  return uk_backend_fail(error, UNKNOT_NO_DEVICE, "cannot use CUDA: this build of unknot was made without it");
}
