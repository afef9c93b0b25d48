// Correct uses of threads. The argument names one, and what it prints depends on no schedule.
#define _GNU_SOURCE
#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

typedef void *Work(void *);
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
long total, cells[4];
atomic_int flag;

void in_parallel(int count, Work *work) {
  pthread_t threads[8];
  for (long i = 0; i < count; i++) pthread_create(&threads[i], 0, work, (void *)i);
  for (int i = 0; i < count; i++) pthread_join(threads[i], 0);
  printf("%ld\n", total);
}

struct timespec soon(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  time.tv_sec += (time.tv_nsec + 20000000) / 1000000000;
  time.tv_nsec = (time.tv_nsec + 20000000) % 1000000000;
  return time;
}

void *add(void *_) {
  for (int i = 0; i < 40; i++) {
    pthread_mutex_lock(&lock);
    total++;
    pthread_mutex_unlock(&lock);
  }
  return 0;
}
void mutex(void) { in_parallel(3, add), in_parallel(2, add); }

void *square(void *number) {
  long *result = malloc(sizeof *result);
  *result = *(long *)number * *(long *)number;
  if (*result > 4) pthread_exit(result);
  return result;
}
void results(void) {
  for (long i = 2; i < 4; i++) {
    pthread_t thread;
    void *result;
    pthread_create(&thread, 0, square, &i);
    pthread_join(thread, &result);
    printf("%ld %d\n", *(long *)result, !!pthread_equal(thread, pthread_self()));
    free(result);
  }
  printf("%d\n", pthread_join(pthread_self(), 0));
}

void *try_foreign(void *mutex) {
  struct timespec time = soon();
  printf("%d ", pthread_mutex_trylock(mutex));
  printf("%d\n", pthread_mutex_timedlock(mutex, &time));
  return 0;
}
void types(void) {
  pthread_mutex_t recursive = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, checking;
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
  pthread_mutex_init(&checking, &attributes);
  pthread_mutexattr_destroy(&attributes);
  for (int i = 0; i < 2; i++) printf("%d ", pthread_mutex_lock(&recursive));
  for (int i = 0; i < 2; i++) printf("%d ", pthread_mutex_lock(&checking));
  printf("%d ", pthread_mutex_unlock(&recursive));
  pthread_t thread;
  pthread_create(&thread, 0, try_foreign, &recursive);
  pthread_join(thread, 0);
  for (int i = 0; i < 2; i++) printf("%d ", pthread_mutex_unlock(&recursive));
  for (int i = 0; i < 2; i++) printf("%d ", pthread_mutex_unlock(&checking));
  printf("%d\n", pthread_mutex_destroy(&checking));
}

void *take_turns(void *me) {
  for (int round = 0; round < 4; round++) {
    pthread_mutex_lock(&lock);
    while (total % 3 != (long)me) pthread_cond_wait(&changed, &lock);
    printf("%ld ", (long)me);
    total++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
  }
  return 0;
}
void condition(void) {
  in_parallel(3, take_turns);
  struct timespec time = soon();
  pthread_mutex_lock(&lock);
  printf("%d\n", pthread_cond_timedwait(&changed, &lock, &time));
  pthread_mutex_unlock(&lock);
}

pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;
void *read_and_write(void *me) {
  for (int i = 0; i < 10; i++) {
    pthread_rwlock_rdlock(&table);
    cells[(long)me] += total;
    pthread_rwlock_unlock(&table);
    pthread_rwlock_wrlock(&table);
    total++;
    pthread_rwlock_unlock(&table);
  }
  return 0;
}
void rwlock(void) {
  in_parallel(3, read_and_write);
  pthread_rwlock_rdlock(&table);
  printf("%d\n", pthread_rwlock_trywrlock(&table));
  pthread_rwlock_unlock(&table);
}

pthread_spinlock_t spin;
void *add_spinning(void *_) {
  for (int i = 0; i < 30; i++) pthread_spin_lock(&spin), total++, pthread_spin_unlock(&spin);
  return 0;
}
void spinlock(void) { pthread_spin_init(&spin, 0), in_parallel(3, add_spinning); }

pthread_barrier_t meeting;
void *rotate(void *me) {
  for (int round = 0; round < 3; round++) {
    long next = cells[((long)me + 1) % 4];
    if (pthread_barrier_wait(&meeting) == PTHREAD_BARRIER_SERIAL_THREAD) total += 100;
    cells[(long)me] = next + (long)me;
    pthread_barrier_wait(&meeting);
  }
  return 0;
}
void barrier(void) {
  pthread_barrier_init(&meeting, 0, 4);
  in_parallel(4, rotate);
  printf("%ld %d\n", cells[0], pthread_barrier_destroy(&meeting));
}

sem_t empty, full;
void *produce_or_consume(void *consumes) {
  for (int i = 0; i < 12; i++) {
    sem_wait(consumes ? &full : &empty);
    if (consumes) total += cells[i % 4];
    else cells[i % 4] = i;
    sem_post(consumes ? &empty : &full);
  }
  return 0;
}
void semaphore(void) {
  sem_init(&empty, 0, 4), sem_init(&full, 0, 0);
  in_parallel(2, produce_or_consume);
  struct timespec time = soon();
  int tried = sem_trywait(&full), first = errno, waited = sem_timedwait(&full, &time);
  printf("%d %d %d %d\n", tried, first, waited, errno);
}

pthread_once_t control = PTHREAD_ONCE_INIT;
pthread_key_t key, freed;
_Thread_local long own = 5;
void retire(void *value) {
  pthread_mutex_lock(&lock), total += (long)value, pthread_mutex_unlock(&lock);
  if ((long)value == 7) pthread_setspecific(key, (void *)1000);
}
void make_keys(void) { pthread_key_create(&key, retire), pthread_key_create(&freed, free); }
void *use_locals(void *me) {
  pthread_once(&control, make_keys);
  errno = 0;
  if (me) strtol("99999999999999999999999", 0, 10);
  own += (long)me;
  sched_yield();
  pthread_setspecific(key, (void *)own);
  pthread_setspecific(freed, malloc(8));
  cells[(long)me] = errno + (long)pthread_getspecific(key);
  return 0;
}
void locals(void) {
  own = 50;
  in_parallel(3, use_locals);
  printf("%ld %ld %ld\n", own, cells[0], cells[2]);
}

void *hand_over(void *receives) {
  if (!receives) total = 9, atomic_store_explicit(&flag, 1, memory_order_release);
  else {
    while (!atomic_load_explicit(&flag, memory_order_acquire));
    total++;
  }
  return 0;
}
void release(void) { in_parallel(2, hand_over); }

void *hand_over_by_fences(void *sends) {
  if (sends) {
    total = 9;
    atomic_thread_fence(memory_order_release);
    atomic_store_explicit(&flag, 1, memory_order_relaxed);
  } else {
    while (!atomic_load_explicit(&flag, memory_order_relaxed));
    atomic_thread_fence(memory_order_acquire);
    total++;
  }
  return 0;
}
void fences(void) { in_parallel(2, hand_over_by_fences); }

void *relay(void *me) {
  if ((long)me == 2) total = 9, atomic_store_explicit(&flag, 1, memory_order_release);
  else if (me) {
    while (!atomic_load_explicit(&flag, memory_order_relaxed));
    atomic_fetch_add_explicit(&flag, 1, memory_order_relaxed);
  } else {
    while (atomic_load_explicit(&flag, memory_order_relaxed) < 2);
    total += atomic_load_explicit(&flag, memory_order_acquire);
  }
  return 0;
}
void sequence(void) { in_parallel(3, relay); }

void *add_by_exchange(void *_) {
  for (int i = 0, open = 0; i < 20; i++, open = 0) {
    while (!atomic_compare_exchange_weak_explicit(&flag, &open, 1, memory_order_acquire,
                                                  memory_order_relaxed))
      open = 0;
    total++;
    atomic_store_explicit(&flag, 0, memory_order_release);
  }
  return 0;
}
void exchange(void) { in_parallel(3, add_by_exchange); }

struct Shared { atomic_int count; char parts[3]; } *shared;
void *drop(void *me) {
  shared->parts[(long)me] = 1;
  if (atomic_fetch_sub_explicit(&shared->count, 1, memory_order_acq_rel) == 1)
    total = shared->parts[0] + shared->parts[1] + shared->parts[2], free(shared);
  return 0;
}
void counted(void) { shared = malloc(sizeof *shared), shared->count = 3, in_parallel(3, drop); }

void *wait_or_wake(void *wakes) {
  if (wakes) total = 4, flag = 1, syscall(SYS_futex, &flag, FUTEX_WAKE_PRIVATE, 1);
  else {
    while (!flag) syscall(SYS_futex, &flag, FUTEX_WAIT_PRIVATE, 0, NULL);
    total++;
  }
  return 0;
}
void futex(void) {
  in_parallel(2, wait_or_wake);
  struct timespec length = {0, 1000000};
  for (int expected = 0; expected < 2; expected++) {
    long result = syscall(SYS_futex, &flag, FUTEX_WAIT, expected, &length);
    printf("%ld %d\n", result, errno);
  }
}

// The optimiser makes each of these load a cell that the source does not read.
#define APART __attribute__((noinline))
int many[32], wanted[32];
APART long choose(int mine) { return mine ? cells[0] + 1 : cells[1] * 3; }
APART long hoist(int count) {
  long sum = 0;
  for (int i = 0; i < count; i++) if (wanted[i]) sum += cells[0];
  return sum;
}
APART int widen(void) {
  int sum = 0;
  for (int i = 0; i < 32; i++) if (wanted[i]) sum += many[i];
  return sum;
}
void *write_or_skip(void *writes) {
  if (writes) cells[0] = many[5] = 1;
  else total = choose(flag) + hoist(flag + 9) + widen();
  return 0;
}
void speculation(void) { in_parallel(2, write_or_skip); }

void *nap(void *me) {
  usleep(150000 * (3 - (long)me));
  printf("%ld ", (long)me);
  return 0;
}
void *spin_or_nap(void *naps) {
  if (naps) usleep(20000), flag = 1;
  while (!flag);
  return 0;
}
void sleeping(void) { in_parallel(3, nap), in_parallel(2, spin_or_nap); }

void *hog_or_stop(void *stops) {
  for (int done = 0; !done;) {
    pthread_mutex_lock(&lock);
    if (stops) total = 1;
    else sched_yield();
    done = total;
    pthread_mutex_unlock(&lock);
  }
  return 0;
}
void fairness(void) { in_parallel(2, hog_or_stop); }

void *print_words(void *_) {
  flockfile(stdout);
  printf("one "), sched_yield(), total++, printf("two\n");
  funlockfile(stdout);
  return 0;
}
void streams(void) { in_parallel(3, print_words); }

void goodbye(void) { printf("%ld\n", total); }
void outlived(void) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_create(&thread, &attributes, add, 0);
  pthread_attr_destroy(&attributes);
  pthread_create(&thread, 0, add, 0);
  pthread_detach(thread);
  atexit(goodbye);
  pthread_exit(0);
}

void say(void *words) { puts(words); }
void leave_early(void) {
  pthread_cleanup_push(say, "inner");
  pthread_exit((void *)6);
  pthread_cleanup_pop(0);
}
void *tidy(void *_) {
  pthread_cleanup_push(say, "outer");
  pthread_cleanup_push(say, "popped");
  pthread_cleanup_pop(1);
  leave_early();
  pthread_cleanup_pop(0);
  return 0;
}
void cleanups(void) {
  pthread_t thread;
  void *result;
  pthread_create(&thread, 0, tidy, 0);
  pthread_join(thread, &result);
  printf("%ld\n", (long)result);
}

mtx_t c11_lock;
cnd_t c11_changed;
once_flag c11_once = ONCE_FLAG_INIT;
tss_t c11_key;
void c11_setup(void) { tss_create(&c11_key, say); }
int c11_work(void *_) {
  call_once(&c11_once, c11_setup);
  mtx_lock(&c11_lock), mtx_lock(&c11_lock);
  total++;
  cnd_signal(&c11_changed);
  mtx_unlock(&c11_lock), mtx_unlock(&c11_lock);
  tss_set(c11_key, "ended");
  thrd_sleep(&(struct timespec){0, 1000}, 0);
  thrd_exit(-3);
}
void c11(void) {
  thrd_t thread;
  int result;
  mtx_init(&c11_lock, mtx_timed | mtx_recursive), cnd_init(&c11_changed);
  mtx_lock(&c11_lock);
  thrd_create(&thread, c11_work, 0);
  while (!total) cnd_wait(&c11_changed, &c11_lock);
  struct timespec time = soon();
  int waited = cnd_timedwait(&c11_changed, &c11_lock, &time);
  mtx_unlock(&c11_lock);
  thrd_join(thread, &result);
  printf("%d %d\n", result, waited == thrd_timedout);
  mtx_destroy(&c11_lock), cnd_destroy(&c11_changed);
}

#define CASE(name) if (!strcmp(argv[1], #name)) name();
int main(int argc, char **argv) {
  CASE(mutex) CASE(results) CASE(types) CASE(condition) CASE(rwlock) CASE(spinlock) CASE(barrier)
  CASE(semaphore) CASE(locals) CASE(release) CASE(fences) CASE(sequence) CASE(exchange)
  CASE(counted) CASE(futex) CASE(sleeping) CASE(fairness) CASE(streams) CASE(outlived)
  CASE(cleanups) CASE(speculation) CASE(c11)
}
