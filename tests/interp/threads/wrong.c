// Wrong uses of threads. The argument names one.
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef void *Work(void *);
pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
long total, seen, *block;
char text[32];
atomic_int flag;

pthread_t start(Work *work, void *argument) {
  pthread_t thread;
  pthread_create(&thread, 0, work, argument);
  return thread;
}
void in_parallel(int count, Work *work) {
  pthread_t threads[3];
  for (long i = 0; i < count; i++) threads[i] = start(work, (void *)i);
  for (int i = 0; i < count; i++) pthread_join(threads[i], 0);
}
#define PARALLEL(name, count, ...) \
  void *name##_work(void *argument) { long me = (long)argument; __VA_ARGS__; return 0; } \
  void name(void) { in_parallel(count, name##_work); }
#define LOAD(order) atomic_load_explicit(&flag, memory_order_##order)
#define STORE(value, order) atomic_store_explicit(&flag, value, memory_order_##order)

PARALLEL(race_plain, 2, total++)
PARALLEL(race_two_locks, 2, pthread_mutex_lock(locks + me), total++, pthread_mutex_unlock(locks + me))
PARALLEL(race_read_lock, 2, pthread_rwlock_rdlock(&table), total++, pthread_rwlock_unlock(&table))
PARALLEL(race_sleep, 2, usleep(20000 * me), total++)
PARALLEL(race_block, 2, if (me) memset(text, 1, 20); else strcpy(text + 19, me ? "" : "ab"))
PARALLEL(race_mixed, 2, if (me) flag++; else seen = *(int *)&flag)
PARALLEL(race_relaxed_store, 2,
  if (me) total = 1, STORE(1, relaxed); else { while (!LOAD(acquire)); seen = total; })
PARALLEL(race_relaxed_load, 2,
  if (me) total = 1, STORE(1, release); else { while (!LOAD(relaxed)); seen = total; })
PARALLEL(race_after_release, 2,
  if (me) STORE(1, release), total = 1; else { while (!LOAD(acquire)); seen = total; })
PARALLEL(race_signal_fence, 2,
  if (me) total = 1, atomic_signal_fence(memory_order_seq_cst), STORE(1, relaxed);
  else { while (!LOAD(acquire)); seen = total; })
PARALLEL(race_failed_exchange, 2,
  int never = 7;
  if (me) total = 1, STORE(1, release);
  else {
    while (!LOAD(relaxed));
    atomic_compare_exchange_strong_explicit(&flag, &never, 8, memory_order_acquire, memory_order_relaxed);
    seen = total;
  })
PARALLEL(race_broken_sequence, 3,
  if (me == 2) total = 1, STORE(1, release);
  else if (me) { while (!LOAD(relaxed)); STORE(2, relaxed); }
  else { while (LOAD(relaxed) < 2); LOAD(acquire); seen = total; })
PARALLEL(use_or_free, 2,
  if (me) seen = *block, STORE(1, relaxed); else { while (!LOAD(relaxed)); free(block); })
void race_free(void) { block = calloc(1, 8), use_or_free(); }
pthread_key_t key;
PARALLEL(use_or_retire, 2,
  if (me) seen = *block, STORE(1, relaxed);
  else { while (!LOAD(relaxed)); pthread_setspecific(key, block); })
void race_key(void) { block = calloc(1, 8), pthread_key_create(&key, free), use_or_retire(); }
void *peek(void *number) { return (void *)*(long *)number; }
void race_stack(void) {
  long number = 0;
  pthread_t thread = start(peek, &number);
  number++;
  pthread_join(thread, 0);
}
void *signal_and_go_on(void *_) { return STORE(1, release), (void *)total++; }
void race_detached(void) {
  pthread_detach(start(signal_and_go_on, 0));
  while (!LOAD(acquire));
  usleep(20000), pthread_join(start(peek, &seen), 0), total++;
}
void race_later(void) {
  pthread_join(start(peek, &total), 0);
  race_plain();
}

PARALLEL(deadlock_order, 2,
  pthread_mutex_lock(locks + me), flag++;
  while (flag < 2);
  pthread_mutex_lock(locks + !me))
PARALLEL(deadlock_abandoned, 2, pthread_mutex_lock(locks))
PARALLEL(deadlock_unsignalled, 1, pthread_mutex_lock(locks), pthread_cond_wait(&changed, locks))
PARALLEL(deadlock_upgrade, 1, pthread_rwlock_rdlock(&table), pthread_rwlock_wrlock(&table))
void deadlock_semaphore(void) { sem_t none; sem_init(&none, 0, 0), sem_wait(&none); }
void deadlock_partial(void) {
  start(deadlock_order_work, 0), start(deadlock_order_work, (void *)1);
  sleep(1);
}
PARALLEL(sometimes, 2,
  pthread_mutex_lock(locks + me), pthread_mutex_lock(locks + !me);
  pthread_mutex_unlock(locks), pthread_mutex_unlock(locks + 1))

void misuse_unlocked(void) { pthread_mutex_unlock(locks); }
void misuse_wait(void) { pthread_cond_wait(&changed, locks); }
void misuse_destroy(void) { pthread_mutex_lock(locks), pthread_mutex_destroy(locks); }
void misuse_destroyed(void) { pthread_mutex_destroy(locks), pthread_mutex_lock(locks); }
void misuse_unwritten(void) { pthread_mutex_lock(malloc(sizeof *locks)); }
void misuse_read_lock(void) { pthread_rwlock_unlock(&table); }
void misuse_key(void) { pthread_getspecific(3); }
void misuse_handle(void) { pthread_join(0, 0); }
void misuse_join_twice(void) {
  pthread_t thread = start(peek, &total);
  pthread_join(thread, 0), pthread_join(thread, 0);
}
void misuse_join_detached(void) {
  pthread_t thread = start(peek, &total);
  pthread_detach(thread), pthread_join(thread, 0);
}
void misuse_waited_on(void) {
  start(deadlock_unsignalled_work, 0), sleep(1), pthread_cond_destroy(&changed);
}
_Thread_local long own;
void *leak(void *_) { return &own; }
void stale_local(void) {
  pthread_join(start(leak, 0), (void **)&block);
  seen = *block;
}

#define CASE(name) if (!strcmp(argv[1], #name)) name();
int main(int argc, char **argv) {
  CASE(race_plain) CASE(race_two_locks) CASE(race_read_lock) CASE(race_sleep) CASE(race_block)
  CASE(race_mixed) CASE(race_relaxed_store) CASE(race_relaxed_load) CASE(race_after_release)
  CASE(race_signal_fence) CASE(race_failed_exchange) CASE(race_broken_sequence) CASE(race_free)
  CASE(race_stack) CASE(race_later) CASE(race_detached) CASE(race_key) CASE(deadlock_order) CASE(deadlock_abandoned)
  CASE(deadlock_unsignalled) CASE(deadlock_upgrade) CASE(deadlock_semaphore) CASE(deadlock_partial)
  CASE(sometimes) CASE(misuse_unlocked) CASE(misuse_wait) CASE(misuse_destroy)
  CASE(misuse_destroyed) CASE(misuse_unwritten) CASE(misuse_read_lock) CASE(misuse_key)
  CASE(misuse_handle) CASE(misuse_join_twice) CASE(misuse_join_detached) CASE(misuse_waited_on)
  CASE(stale_local)
}
