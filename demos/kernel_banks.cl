// Transposes a 32x32 matrix twice over: through a plain tile, and through a padded one.
__attribute__((reqd_work_group_size(32, 32, 1)))
kernel void transpose(global const float *in, global float *slow, global float *fast) {
  local float plain[32][32], padded[32][33];
  int x = get_local_id(0), y = get_local_id(1);
  float value = in[y * 32 + x];
  plain[y][x] = value;
  padded[y][x] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  slow[y * 32 + x] = plain[x][y];
  fast[y * 32 + x] = padded[x][y];
  barrier(CLK_LOCAL_MEM_FENCE);
}
