"""Programs that throw, for the tests of the unwinder, the fast tier and the debugger."""

import random

RUNTIME = """
@_ZTIi = external constant ptr
@_ZTIl = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare i32 @_Unwind_RaiseException(ptr)
declare void @_Unwind_Resume(ptr)
declare i32 @__gxx_personality_v0(...)
declare i32 @__gcc_personality_v0(...)
declare i32 @rust_eh_personality(...)
declare i32 @__CxxFrameHandler3(...)
define void @throw(i32 %value) {
  %thrown = call ptr @__cxa_allocate_exception(i64 4)
  store i32 %value, ptr %thrown
  call void @__cxa_throw(ptr %thrown, ptr @_ZTIi, ptr null)
  unreachable
}
"""

_PROBES = """
extern "C" int printf(const char *, ...);
template <class Handler, class Thrown> void catches() {
  try {
    throw Thrown();
  } catch (Handler &caught) {
    printf(" %td", (char *)&caught - (char *)dynamic_cast<void *>(&caught));
  } catch (...) {
    printf(" -");
  }
}
template <class Target, class Source> void cast(Source *source) {
  if constexpr (!__is_base_of(Target, Source)) {
    char *found = (char *)dynamic_cast<Target *>(source);
    found ? printf(" %td", found - (char *)dynamic_cast<void *>(source)) : printf(" -");
  }
}
"""


def random_hierarchy(seed, size=7):
    """C++ that catches each class as each other, and casts from each subobject to each class.

    A constructor notes its subobject, which reaches even those that no expression can name.
    """
    chance, classes = random.Random(seed), range(size)
    kinds = ["public", "public", "public virtual", "public virtual", "private", "private virtual"]
    lines = [_PROBES, "struct { void *object; void (*casts)(void *); } parts[999]; int count;"]
    for number in classes:
        bases = chance.sample(range(number), min(number, chance.randint(0, 3)))
        listed = ", ".join(f"{chance.choice(kinds)} ::C{base}" for base in bases)
        lines.append(
            f"void casts{number}(void *); struct C{number} {':' if bases else ''} {listed} {{ "
            f"int own = 0; virtual void key{number}() {{}} "
            f"C{number}() {{ parts[count++] = {{this, casts{number}}}; }} }};"
        )
    body = []
    for number in classes:
        casts = " ".join(f"cast<C{target}>((C{number} *)object);" for target in classes)
        lines.append(f"void casts{number}(void *object) {{ {casts} }}")
        body += [f"catches<C{handler}, C{number}>();" for handler in classes]
        body.append(
            f"count = 0; C{number} object{number}; "
            'for (int i = 0; i < count; i++) printf("\\n"), parts[i].casts(parts[i].object); '
            'printf("\\n");'
        )
    return "\n".join([*lines, "int main() {", *body, "}"])
