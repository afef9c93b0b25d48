// OpenCL 1.2 kernels that Oclgrind runs too.
#define LOCAL CLK_LOCAL_MEM_FENCE
#define GLOBAL CLK_GLOBAL_MEM_FENCE

kernel void bitonic(global int *keys) {
  local int s[32];
  int me = get_local_id(0);
  s[me] = keys[get_global_id(0)] * 7919 % 101;
  for (int size = 2; size <= 32; size *= 2)
    for (int stride = size / 2; stride; stride /= 2) {
      barrier(LOCAL);
      int partner = me ^ stride;
      if (partner > me && (s[me] > s[partner]) == !(me & size)) {
        int kept = s[me];
        s[me] = s[partner];
        s[partner] = kept;
      }
    }
  barrier(LOCAL);
  keys[get_global_id(0)] = s[me];
}

kernel void product(global const float *a, global float *c) {
  local float left[4][4], right[4][4];
  int x = get_local_id(0), y = get_local_id(1), n = get_global_size(0);
  float sum = 0;
  for (int start = 0; start < n; start += 4) {
    left[y][x] = a[get_global_id(1) * n + start + x];
    right[y][x] = a[(start + y) * n + get_global_id(0)];
    barrier(LOCAL);
    for (int k = 0; k < 4; k++) sum += left[y][k] * right[k][x];
    barrier(LOCAL);
  }
  c[get_global_id(1) * n + get_global_id(0)] = sum;
}

kernel void positions(global int *out) {
  int at = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  int code = get_work_dim();
  for (uint axis = 0; axis < 3; axis++)
    code = code * 251 + get_local_id(axis) + 3 * get_group_id(axis) + 7 * get_num_groups(axis) +
           19 * get_local_size(axis) + get_global_offset(axis);
  out[at] = code;
}

kernel void tallies(global const int *in, global int *out) {
  local int low;
  local uint high;
  int value = in[get_global_id(0)] - 9;
  if (!get_local_id(0)) low = high = 0;
  barrier(LOCAL);
  atomic_min(&low, value);
  atomic_max(&high, (uint)value);
  atomic_xor(&out[0], value * 37);
  atomic_or(&out[1], 1 << (value & 7));
  atomic_dec(&out[2]);
  atomic_sub(&out[3], value);
  int seen = 0, before;
  while ((before = atomic_cmpxchg(&out[4], seen, seen + 3)) != seen) seen = before;
  barrier(LOCAL);
  if (!get_local_id(0)) {
    out[5 + 2 * get_group_id(0)] = low;
    out[6 + 2 * get_group_id(0)] = high;
  }
}

kernel void staged(global const int *in, global int *out, local int *scratch) {
  int n = get_local_size(0);
  event_t copied = async_work_group_copy(scratch, in + get_group_id(0) * n, n, 0);
  wait_group_events(1, &copied);
  out[get_global_id(0)] = scratch[n - 1 - get_local_id(0)];
}

kernel void neighbouring_bytes(global int *out) {
  local uchar bytes[16];
  bytes[get_local_id(0)] = get_local_id(0) + 1;
  barrier(LOCAL);
  out[get_local_id(0)] = ((local int *)bytes)[get_local_id(0) / 4];
}

kernel void same_flag(global int *out) { out[0] = 5; }

kernel void fenced_global(global int *data, global int *out) {
  data[get_local_id(0)] += 4;
  barrier(GLOBAL);
  out[get_local_id(0)] = data[15 - get_local_id(0)];
}

kernel void floats(global const float *in, global float *out) {
  float x = in[get_global_id(0)] / 3 - 1.5f, y = x * x + 0.25f, whole, cosine;
  float4 v = vload4(0, in + get_global_id(0) % 4) + x, w = v.wzyx * y;
  float results[] = {
      sin(x), cos(x), tan(x), exp(x), exp2(x), log(y), log2(y), log10(y), sqrt(y), rsqrt(y), cbrt(x),
      pow(y, x), pown(x, 3), atan2(x, y), hypot(x, y), fmod(x, y), tanh(x), erf(x), floor(x), ceil(x),
      round(x), rint(x), trunc(x), fabs(x), fmin(x, y), max(x, y), clamp(x, -1.f, 0.5f), mix(x, y, 0.25f),
      step(0.f, x), smoothstep(-1.f, 1.f, x), sign(x), degrees(x), mad(x, y, x), ldexp(x, 3), fdim(y, x),
      fract(x, &whole), whole, sincos(x, &cosine), cosine, native_divide(x, y), copysign(y, x), sinpi(x),
      dot(v, w), length(v), distance(v, w), normalize(v).y, cross(v, w).z, select(v, w, v > 2).x};
  for (int i = 0; i < 12; i++) vstore4(vload4(i, results), get_global_id(0) * 12 + i, out);
}

kernel void integers(global const int *in, global int *out) {
  int x = (in[get_global_id(0)] - 4) * 400000007, y = in[get_global_id(0)] * 5 - 17;
  uint u = x;
  float f = y * 8.75f;
  int results[] = {
      abs(x), abs_diff(x, y), add_sat(x, x), sub_sat(u, 500000000u), hadd(x, y), rhadd(u, u), min(x, y),
      min(u, 9u), clamp(y, -3, 3), mul24(y, y), mad24(y, y, 1), mul_hi(x, x), mul_hi(u, 77u), clz(x),
      popcount(x), rotate(x, y), upsample((short)y, (ushort)x), bitselect(x, y, 0xff0), select(x, y, y & 1),
      convert_int_rte(f), convert_int_rtn(fabs(f)), convert_uchar_sat(f), convert_char_sat(x), convert_short(x),
      as_int(convert_float_rtz(u)), as_int(convert_float(x)), isnan(f), isless((float2)f, (float2)0).x,
      any((int2)(x, y)), all((int2)(x, y)), signbit(f), mad_sat(x, 2, y)};
  for (int i = 0; i < 32; i++) out[get_global_id(0) * 32 + i] = results[i];
}

kernel void rarer(global const float *in, global float *out) {
  local short halves[9][4];
  int me = get_global_id(0);
  float x = in[me] / 5 - 0.7f;
  float4 v = (float4)(x, x * x, x + 3, 1 / x);
  vstore_half4(v, me, (local half *)halves);
  float results[] = {
      rootn(x + 1, 3), rootn(x + 1, -2), logb(x), maxmag(x, .4f), minmag(x, .4f), tanpi(x / 4), asinpi(x),
      acospi(x), atanpi(x), atan2pi(x, 2.f), shuffle(v, (uint2)(me, 2)).x,
      shuffle2(v, -v, (uint4)(me)).w, vload_half(4 * me + 1, (local half *)halves),
      vload_half4(me, (local half *)halves).w};
  for (int i = 0; i < 14; i++) out[me * 14 + i] = results[i];
}

// Oclgrind 21.10 truncates a negative number here, so this one is checked on its own.
kernel void rounds_down(global int *out, float x) { out[0] = convert_int_rtn(x); }

typedef struct { char tag; int count; } Padded;

kernel void copies_padding(global Padded *out, Padded given, int forgets) {
  local Padded s[4];
  s[get_local_id(0)].tag = given.tag;
  if (!forgets) s[get_local_id(0)].count = given.count + get_local_id(0);
  barrier(LOCAL);
  out[get_local_id(0)] = s[3 - get_local_id(0)];
}

// The rest have races.

kernel void read_then_write(global int *out) {
  local int s[16];
  int me = get_local_id(0);
  s[me] = me;
  barrier(LOCAL);
  int next = s[(me + 1) % 16];
  s[me] = next;
  barrier(LOCAL);
  out[me] = s[me];
}

kernel void across_groups(global int *out) {
  out[get_global_id(0)] = 1;
  barrier(GLOBAL);
  out[32 + get_global_id(0)] = out[31 - get_global_id(0)];
}

kernel void wrong_fence(global int *data, global int *out) {
  data[get_local_id(0)] += 4;
  barrier(LOCAL);
  out[get_local_id(0)] = data[15 - get_local_id(0)];
}

kernel void last_one_wins(global int *out) { out[0] = get_local_id(0) + 1; }

kernel void half_atomic(global int *out) {
  if (get_local_id(0) == 3) out[1] = out[0];
  else atomic_inc(out);
}
