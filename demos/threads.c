// Two threads move money between two accounts. Each takes both locks, in an order of its own.
typedef unsigned long pthread_t;
typedef struct { long words[5]; } pthread_mutex_t;
int pthread_create(pthread_t *, const void *, void *(*)(void *), void *);
int pthread_join(pthread_t, void **);
int pthread_mutex_lock(pthread_mutex_t *);
int pthread_mutex_unlock(pthread_mutex_t *);
int printf(const char *format, ...);

pthread_mutex_t savings_lock, wallet_lock;
int savings = 100, wallet = 20;
int transfers;

void *withdraw(void *unused) {
  pthread_mutex_lock(&savings_lock);
  pthread_mutex_lock(&wallet_lock);
  savings -= 30;
  wallet += 30;
  pthread_mutex_unlock(&wallet_lock);
  pthread_mutex_unlock(&savings_lock);
  transfers++;
  return 0;
}

void *deposit(void *unused) {
  pthread_mutex_lock(&wallet_lock);
  pthread_mutex_lock(&savings_lock);
  wallet -= 10;
  savings += 10;
  pthread_mutex_unlock(&savings_lock);
  pthread_mutex_unlock(&wallet_lock);
  transfers++;
  return 0;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, 0, withdraw, 0);
  pthread_create(&second, 0, deposit, 0);
  pthread_join(first, 0);
  pthread_join(second, 0);
  printf("%d + %d after %d transfers\n", savings, wallet, transfers);
  return 0;
}
