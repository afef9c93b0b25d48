// The atomics of OpenCL 2.0.
kernel void counted(global atomic_int *cells, global int *plain) {
  int me = get_local_linear_id(), unlocked = 0;
  atomic_fetch_add_explicit(cells + 1, me, memory_order_relaxed, memory_scope_device);
  atomic_fetch_min(cells + 2, -me);
  while (!atomic_compare_exchange_strong(cells, &unlocked, 1)) unlocked = 0;
  plain[0] += 2;
  atomic_store_explicit(cells, 0, memory_order_release);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE);
  if (!me) plain[1] = atomic_load(cells + 1) + (to_local((int *)plain) != 0);
}

kernel void reduced(global int *out) { out[0] = work_group_reduce_add(1); }
