// Throwing and catching, with nothing that needs a body from the C++ library.
#include <cxxabi.h>
#include <stdio.h>
#include <stdlib.h>

#include <exception>
#include <new>
#include <typeinfo>

struct Noisy {
  const char *name;
  ~Noisy() { printf("~%s:%d ", name, std::uncaught_exceptions()); }
};

struct Counted {
  int id;
  Counted(int id) : id(id) { printf("make%d ", id); }
  Counted(const Counted &other) : id(other.id + 100) { printf("copy%d:%d ", id, std::uncaught_exceptions()); }
  ~Counted() { printf("end%d ", id); }
};

[[gnu::noinline]] void descend(int depth) {
  Noisy noisy{"level"};
  if (!depth) throw Counted(7);
  descend(depth - 1);
}

void by_value_and_rethrown() {
  try {
    try {
      descend(3);
    } catch (Counted copy) {
      Noisy noisy{"handler"};
      throw;
    }
  } catch (Counted &original) {
    printf("got%d ", original.id);
  }
}

void rethrown_and_caught_in_its_own_handler() {
  try {
    throw Counted(1);
  } catch (Counted &outer) {
    try {
      throw;
    } catch (Counted &inner) {
      printf("same%d ", &inner == &outer);
    }
    printf("alive%d ", outer.id);
  }
}

void replaced_by_another() {
  try {
    try {
      throw Counted(1);
    } catch (...) {
      throw Counted(2);
    }
  } catch (const Counted &second) {
    printf("got%d ", second.id);
  }
}

void thrown_during_a_cleanup() {
  struct Busy {
    ~Busy() {
      try {
        Noisy noisy{"inner"};
        throw 2.5;
      } catch (double value) {
        printf("%g:%d ", value, std::uncaught_exceptions());
      }
    }
  };
  try {
    Busy busy;
    throw 'x';
  } catch (long) {
    printf("wrong ");
  } catch (char letter) {
    printf("%c ", letter);
  }
}

void constructor_of_the_exception_throws() {
  struct Failing {
    Failing() { throw 5u; }
  };
  try {
    throw Failing();
  } catch (unsigned number) {
    printf("%u ", number);
  }
}

void half_built() {
  struct Part {
    Counted counted;
    Part(int id) : counted(id) {
      if (id == 3) throw id;
    }
  };
  try {
    new Part[4]{1, 2, 3, 4};
  } catch (int id) {
    printf("at%d ", id);
  }
}

void static_is_tried_again() {
  static int tries;
  for (int round = 0; round < 3; round++)
    try {
      static int value = ++tries < 2 ? throw 0 : tries;
      printf("value%d ", value);
    } catch (int) {
      printf("failed ");
    }
}

void kept_for_later() {
  std::exception_ptr kept;
  try {
    throw Counted(1);
  } catch (...) {
    kept = std::current_exception();
    printf("%s ", abi::__cxa_current_exception_type()->name());
  }
  std::exception_ptr copy = kept;
  kept = std::make_exception_ptr(Counted(2));
  for (int round = 0; round < 2; round++)
    try {
      struct Again {
        std::exception_ptr held;
        ~Again() {
          try {
            std::rethrow_exception(held);
          } catch (Counted &) {
            printf("twice:%d ", std::uncaught_exceptions());
          }
        }
      } again{copy};
      std::rethrow_exception(copy);
    } catch (Counted &counted) {
      printf("got%d ", counted.id++);
    }
  copy = kept;
  printf("none%d ", !std::current_exception());
}

void through_qsort() {
  int numbers[] = {3, 1, 2};
  try {
    Noisy noisy{"sorter"};
    qsort(numbers, 3, sizeof(int), [](const void *, const void *) -> int { throw "unordered"; });
  } catch (const char *text) {
    printf("%s ", text);
  }
}

void pointer_by_reference() {
  try {
    try {
      throw "first";
    } catch (const char *&text) {
      printf("%s ", text);
      text = "second";
      throw;
    }
  } catch (const char *const &text) {
    printf("%s ", text);
  }
}

struct Shape {
  virtual ~Shape() {}
};
struct Circle : Shape {};

template <class Action> void describe(Action action) {
  try {
    action();
    printf("nothing ");
  } catch (const std::bad_alloc &error) {
    printf("alloc:%s:%s ", error.what(), typeid(error).name());
  } catch (const std::exception &error) {
    printf("%s:%d ", error.what(), typeid(error) == typeid(std::bad_cast));
  }
}

void thrown_by_the_language() {
  static Shape shape, *volatile none;
  static volatile size_t vast = size_t(1) << 62;
  static void *volatile kept;
  describe([] { (void)dynamic_cast<Circle &>(shape); });
  describe([] { puts(typeid(*none).name()); });
  describe([] { kept = new char[vast]; });
  describe([] { printf("%d ", !(kept = new (std::nothrow) char[vast])); });
  describe([] { abi::__cxa_throw_bad_array_new_length(); });
  std::set_new_handler([] { printf("handler "), std::set_new_handler(nullptr); });
  describe([] { kept = operator new(vast); });
}

void names() {
  const char *given[] = {typeid(Circle).name(), typeid(const char *).name(), "_Z1fi", "no name"};
  for (const char *name : given) {
    int status = 1;
    char *text = abi::__cxa_demangle(name, nullptr, nullptr, &status);
    printf("%s:%d ", text ? text : "-", status);
    free(text);
  }
}

int main() {
  for (auto test : (void (*[])()){by_value_and_rethrown, rethrown_and_caught_in_its_own_handler,
                    replaced_by_another, thrown_during_a_cleanup,
                    constructor_of_the_exception_throws, half_built, static_is_tried_again,
                    kept_for_later, through_qsort, pointer_by_reference,
                    thrown_by_the_language, names}) {
    test();
    puts("");
  }
  std::set_terminate([] {
    try {
      throw;
    } catch (Counted &counted) {
      printf("terminate%d\n", counted.id);
    }
    fflush(stdout);
    _Exit(3);
  });
  descend(1);  // nothing catches it, so no destructor runs
}
