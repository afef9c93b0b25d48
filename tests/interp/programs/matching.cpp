// Which handler takes which type, and what dynamic_cast finds: every pair of a list.
#include <stddef.h>
#include <stdio.h>

struct Root {
  int root = 1;
  virtual ~Root() {}
};
struct Other {
  int other = 2;
  virtual ~Other() {}
};
struct Left : Root {};
struct Right : Root {};
struct Twice : Left, Right, Other {};
struct SharedLeft : virtual Root {};
struct SharedRight : virtual Root {};
struct Diamond : Other, SharedLeft, SharedRight {};
struct Hidden : Other, private Left {
  Root *inner() { return this; }
};
struct Closed : private virtual Root {};
struct OneWayOpen : Closed, SharedLeft {};
struct Mixed : Left, SharedRight {};
enum Colour { red };
struct Holder {
  int field;
  void method() {}
};
void plain() {}
void quiet() noexcept {}

template <class... Types> struct List {};
using Classes = List<Root, Other, Left, Right, Twice, SharedLeft, SharedRight, Diamond, Closed>;

template <class Handler> void as_class(void (*thrower)(), char **start) {
  try {
    thrower();
  } catch (Handler &caught) {
    printf(" %td", (char *)&caught - (char *)dynamic_cast<void *>(&caught));
  } catch (Handler *caught) {
    caught ? printf(" *%td", (char *)caught - *start) : printf(" null");
  } catch (...) {
    printf(" -");
  }
}

template <class Thrown, class... Handlers> void classes(List<Handlers...>) {
  static Thrown object;
  char *start = (char *)&object;
  (as_class<Handlers>([] { throw Thrown(); }, &start), ...);
  (as_class<Handlers>([] { throw &object; }, &start), ...);
  (as_class<Handlers>([] { throw (Thrown *)nullptr; }, &start), ...);
  puts("");
}

template <class Target, class Source> void cast(Source *source) {
  char *found = (char *)dynamic_cast<Target *>(source), *start = (char *)dynamic_cast<void *>(source);
  found ? printf(" %td", found - start) : printf(" -");
}

template <class Source> [[clang::optnone]] void casts(Source *source) {
  cast<Other>(source), cast<Left>(source), cast<Right>(source), cast<Twice>(source);
  cast<SharedLeft>(source), cast<SharedRight>(source), cast<Diamond>(source), cast<Mixed>(source);
  puts("");
}

template <class Handler> void as_scalar(void (*thrower)()) {
  try {
    thrower();
  } catch (Handler caught) {
    printf(" %d", caught != Handler());
  } catch (...) {
    printf(" -");
  }
}

template <class... Handlers> void scalars(void (*thrower)()) {
  (as_scalar<Handlers>(thrower), ...);
  puts("");
}

int main() {
  classes<Left>(Classes()), classes<Twice>(Classes()), classes<Diamond>(Classes());
  classes<Hidden>(Classes()), classes<OneWayOpen>(Classes()), classes<Mixed>(Classes());

  Twice twice;
  Diamond diamond;
  Hidden hidden;
  Mixed mixed;
  OneWayOpen open;
  casts<Root>((Left *)&twice), casts<Root>((Right *)&twice), casts<Other>(&twice);
  casts<Root>(&diamond), casts<Other>(&diamond), casts<SharedRight>(&diamond);
  casts<Root>(hidden.inner()), casts<Other>(&hidden), casts<Root>((SharedLeft *)&open);
  casts<Root>((Left *)&mixed), casts<Root>((SharedRight *)&mixed);
  cast<Root>((Other *)&twice), cast<Root>((Other *)&diamond), cast<Root>((Other *)&hidden);
  puts("");

  static int number, *pointer = &number;
  void (*throwers[])() = {
      [] { throw 1; },
      [] { throw red; },
      [] { throw nullptr; },
      [] { throw &number; },
      [] { throw (const int *)&number; },
      [] { throw &pointer; },
      [] { throw (const int **)&pointer; },
      [] { throw plain; },
      [] { throw quiet; },
      [] { throw &Holder::field; },
      [] { throw &Holder::method; },
  };
  for (auto thrower : throwers)
    scalars<int, long, Colour, decltype(nullptr), int *, const int *, volatile int *, void *,
            const void *, int **, const int **, const int *const *, int *const *, void (*)(),
            void (*)() noexcept, int Holder::*, const int Holder::*, void (Holder::*)()>(thrower);
}
