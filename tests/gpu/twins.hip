// Kernels of kernels.cl once more in HIP, so that Oclgrind's answers serve for these too.
#include <hip/hip_runtime.h>

__global__ void bitonic(int *keys) {
  __shared__ int s[32];
  int me = threadIdx.x, at = blockIdx.x * blockDim.x + me;
  s[me] = keys[at] * 7919 % 101;
  for (int size = 2; size <= 32; size *= 2)
    for (int stride = size / 2; stride; stride /= 2) {
      __syncthreads();
      int partner = me ^ stride;
      if (partner > me && (s[me] > s[partner]) == !(me & size)) {
        int kept = s[me];
        s[me] = s[partner];
        s[partner] = kept;
      }
    }
  __syncthreads();
  keys[at] = s[me];
}

__global__ void product(const float *a, float *c) {
  __shared__ float left[4][4], right[4][4];
  int x = threadIdx.x, y = threadIdx.y, n = gridDim.x * blockDim.x;
  int column = blockIdx.x * blockDim.x + x, row = blockIdx.y * blockDim.y + y;
  float sum = 0;
  for (int start = 0; start < n; start += 4) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = a[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < 4; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

__global__ void read_then_write(int *out) {
  __shared__ int s[16];
  int me = threadIdx.x;
  s[me] = me;
  __syncthreads();
  s[me] = s[(me + 1) % 16];
  __syncthreads();
  out[me] = s[me];
}

__global__ void across_groups(int *out) {
  int at = blockIdx.x * blockDim.x + threadIdx.x;
  out[at] = 1;
  __syncthreads();
  out[32 + at] = out[31 - at];
}

__global__ void half_atomic(int *out) {
  if (threadIdx.x == 3) out[1] = out[0];
  else atomicAdd(out, 1);
}
