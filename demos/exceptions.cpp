// An exception runs the destructors of each frame that it leaves, until a handler takes it.
extern "C" int printf(const char *format, ...);

struct Lock {
  const char *name;
  Lock(const char *name) : name(name) { printf("lock %s\n", name); }
  ~Lock() { printf("unlock %s\n", name); }
};

struct Refused {
  int missing;
};
struct Overdrawn : Refused {};

int withdraw(int balance, int amount) {
  Lock lock("account");
  if (amount > balance)
    throw Overdrawn{{amount - balance}};
  return balance - amount;
}

int pay(int balance, int amount) {
  Lock lock("ledger");
  return withdraw(balance, amount);
}

int main() {
  try {
    int balance = pay(50, 30);
    pay(balance, 30);
    printf("paid twice\n");
  } catch (const char *reason) {
    printf("%s\n", reason);
  } catch (const Refused &refused) {
    printf("%d short\n", refused.missing);
  }
}
