// Each work-item averages its own sample with its right neighbour's.
kernel void smooth(global const int *samples, global int *out) {
  local int window[64];
  int me = get_local_id(0);
  window[me] = samples[me];
  // A barrier(CLK_LOCAL_MEM_FENCE) belongs here.
  out[me] = (window[me] + window[(me + 1) & 63]) >> 1;
}
