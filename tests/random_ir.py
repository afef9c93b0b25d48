"""Random modules whose loops mostly compute clean values, and now and then poison, undef or UB."""

import random
import struct

INTEGERS = ["i1", "i8", "i16", "i32", "i32", "i64", "i33", "i128"]
REALS = ["float", "double"]
STORED = ["i8", "i16", "i32", "i64", "float", "double", "ptr", "i1"]
FLAGS = {
    **dict.fromkeys(["add", "sub", "mul", "shl"], ("nsw", "nuw", "nuw nsw")),
    **dict.fromkeys(["lshr", "ashr", "udiv", "sdiv"], ("exact",)),
    **{"or": ("disjoint",), "and": ("",), "xor": ("",), "urem": ("",), "srem": ("",)},
}
PRELUDE = """
@bytes = global [64 x i8] zeroinitializer, align 16
@cells = global [8 x ptr] zeroinitializer, align 16
@fixed = constant [64 x i8] zeroinitializer, align 16
declare ptr @malloc(i64)
declare i32 @putchar(i32)
"""


class Function:
    def __init__(self, chance, risk, callees):
        self.chance, self.risk, self.callees = chance, risk, callees
        self.lines, self.values, self.count, self.block = [], [], 0, "entry"
        self.slots = {}

    def risky(self):
        return self.chance.random() < self.risk

    def pick(self, *choices):
        return self.chance.choice(choices)

    def define(self, type_, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        self.values.append((type_, f"%v{self.count}"))
        return f"%v{self.count}"

    def value(self, type_):
        known = [name for found, name in self.values if found == type_]
        if known and self.chance.random() < 0.8:
            return self.chance.choice(known[-6:])
        if self.chance.random() < self.risk / 6:
            return self.pick("undef", "poison")
        if type_ == "ptr":
            return self.pick("@bytes", "%array", "%heap", "null" if self.risky() else "@bytes")
        if type_ in REALS:
            number = self.pick(0.0, -0.0, 1.5, -3.0, 2.0**100, 2.0**-140, 7.0, float("inf"))
            return "0x" + struct.pack(">d", number).hex()
        half = 1 << int(type_[1:]) - 1
        near = self.pick(0, 0, half, half // 2, 1 << 30) + self.chance.randint(-3, 3)
        return str(self.pick(near, self.chance.getrandbits(128)) % (2 * half))

    def flag(self, *flags):
        return self.pick(*flags) if self.chance.random() < 0.5 else ""

    def tamed(self, type_, text):
        """Freezing keeps most poison from ending the run at once."""
        name = self.define(type_, text)
        if not self.risky():
            self.values.pop()
            self.define(type_, f"freeze {type_} {name}")

    def arithmetic(self):
        type_, opcode = self.pick(*INTEGERS), self.pick(*FLAGS)
        a, b = self.value(type_), self.value(type_)
        if opcode[1:] in ("div", "rem") and not self.risky():
            if type_ == "i1":
                return
            b = self.define(type_, f"or {type_} {b}, 1")
            a = self.define(type_, f"or {type_} {a}, 1")
        elif "sh" in opcode and type_ != "i1" and self.chance.random() < 0.8:
            b = self.define(type_, f"and {type_} {b}, 7")
        self.tamed(type_, f"{opcode} {self.flag(*FLAGS[opcode])} {type_} {a}, {b}")

    def comparison(self):
        type_ = self.pick(*INTEGERS, *REALS, "ptr")
        if type_ in REALS:
            how = (
                "fcmp "
                + self.flag("ninf")
                + " "
                + self.pick("o", "u")
                + self.pick("eq", "lt", "ne")
            )
        else:
            predicates = "eq ne slt sle sgt sge ult ule ugt uge".split()
            how = f"icmp {self.flag('samesign', '')} {self.pick(*predicates)}"
        self.tamed("i1", f"{how} {type_} {self.value(type_)}, {self.value(type_)}")

    def cast(self):
        narrow, wide = sorted(
            self.chance.sample(sorted(set(INTEGERS)), 2), key=lambda t: int(t[1:])
        )
        real = self.pick(*REALS)
        how, source, result = self.pick(
            (f"trunc {self.flag('nuw', 'nsw')}", wide, narrow),
            (f"zext {self.flag('nneg')}", narrow, wide),
            ("sext", narrow, wide),
            (self.pick("sitofp", "uitofp", "uitofp nneg"), self.pick(narrow, wide), real),
            (self.pick("fptosi", "fptoui"), real, self.pick(narrow, wide)),
            self.pick(("fpext", "float", "double"), ("fptrunc", "double", "float")),
            self.pick(("ptrtoint", "ptr", wide), ("bitcast", "i32", "float")),
        )
        self.tamed(result, f"{how} {source} {self.value(source)} to {result}")

    def real(self):
        type_, flag = self.pick(*REALS), self.flag("nnan", "ninf", "fast", "")
        a, b, c = (f"{type_} {self.value(type_)}" for _ in range(3))
        text = self.pick(
            f"{self.pick('fadd', 'fsub', 'fmul', 'fdiv', 'frem')} {flag} {a}, {b.split()[1]}",
            f"fneg {flag} {a}",
            f"call {flag} {type_} @llvm.fmuladd({a}, {b}, {c})",
            f"call {flag} {type_} @llvm.{self.pick('sqrt', 'fabs')}({a})",
        )
        self.tamed(type_, text)

    def intrinsic(self):
        type_ = self.pick(*INTEGERS[1:])
        a, b, c = (f"{type_} {self.value(type_)}" for _ in range(3))
        text = self.pick(
            f"{self.pick('smax', 'smin', 'umax', 'umin', 'uadd.sat')}({a}, {b})",
            f"abs({a}, i1 {self.pick('true', 'false')})",
            f"ctpop({a})",
            f"{self.pick('fshl', 'fshr')}({a}, {b}, {c})",
        )
        promise = self.flag(f"range({type_} 0, 100)", f"range({type_} 5, -5)", "")
        self.tamed(type_, f"call {promise} {type_} @llvm.{text}")

    def selection(self):
        type_ = self.pick(*INTEGERS, *REALS, "ptr")
        a, b = self.value(type_), self.value(type_)
        self.define(type_, f"select i1 {self.value('i1')}, {type_} {a}, {type_} {b}")

    def address(self, type_):
        if type_ in self.slots and self.chance.random() < 0.4:
            return self.slots[type_]
        index = self.define("i32", f"freeze i32 {self.value('i32')}")
        index = self.define(
            "i32",
            f"{self.pick('srem', 'urem')} i32 {index}, 9"
            if self.risky()
            else f"and i32 {index}, 7",
        )
        bases = ["@cells"] if type_ == "ptr" else ["@bytes", "%array", "%heap"]
        base = self.pick(self.value("ptr"), "@fixed") if self.risky() else self.pick(*bases)
        element = self.pick("i8", "i64") if self.risky() else type_
        flags = self.flag("inbounds", "inbounds nuw", "nusw")
        return self.define("ptr", f"getelementptr {flags} {element}, ptr {base}, i32 {index}")

    def wander(self):
        flags, index = self.flag("inbounds", "nuw"), self.pick(self.value("i8"), "-8", "8", "0")
        self.tamed("ptr", f"getelementptr {flags} i8, ptr {self.value('ptr')}, i8 {index}")

    def load(self):
        type_ = self.pick(*STORED)
        promise = ", !noundef !{}" * self.risky() + ", !nonnull !{}" * (
            type_ == "ptr" and self.risky()
        )
        self.tamed(type_, f"load {type_}, ptr {self.address(type_)}{promise}")

    def store(self):
        type_ = self.pick(*STORED)
        self.lines.append(f"store {type_} {self.value(type_)}, ptr {self.address(type_)}")

    def call(self):
        if not self.callees:
            self.define("i32", f"call i32 @putchar(i32 {self.value('i32')})")
            return
        target = self.pick(*self.callees)
        if self.chance.random() < 0.3:
            other = self.pick(*self.callees)
            target = self.define("", f"select i1 {self.value('i1')}, ptr {target}, ptr {other}")
        given = f"i32 {self.flag('range(i32 -9, 9999)', '')} {self.value('i32')}, ptr %heap"
        self.tamed("i32", f"call {self.flag('range(i32 0, -1)', '')} i32 {target}({given})")

    def label(self, name):
        self.lines.append(f"{name}:")
        self.block = name

    def choice(self, depth):
        self.count += 1
        name, outer, type_ = f"c{self.count}", self.values, self.pick("i32", "ptr", "double")
        arms = [f"{name}.{k}" for k in range(self.pick(2, 2, 5))]
        if len(arms) == 2:
            self.lines.append(f"br i1 {self.value('i1')}, label %{arms[0]}, label %{arms[1]}")
        else:
            key = self.define("i8", f"srem i8 {self.value('i8')}, 4")
            cases = " ".join(f"i8 {k - 2}, label %{arm}" for k, arm in enumerate(arms[1:]))
            self.lines.append(f"switch i8 {key}, label %{arms[0]} [{cases}]")
        incoming = []
        for arm in arms:
            self.label(arm)
            self.values = outer[:]
            self.statements(self.chance.randint(0, 3), depth + 1)
            incoming.append(f"[{self.value(type_)}, %{self.block}]")
            self.lines.append(f"br label %{name}")
        self.label(name)
        self.values = outer
        self.define(type_, f"phi {type_} {', '.join(incoming)}")

    def loop(self, depth, rounds=3):
        self.count += 1
        name, before, first = f"l{self.count}", self.block, self.value("i32")
        self.lines.append(f"br label %{name}")
        self.label(name)
        at = len(self.lines)
        self.values += [("i32", f"%{name}.i"), ("i32", f"%{name}.a"), ("i32", f"%{name}.b")]
        self.statements(self.chance.randint(3, 14), depth + 1)
        self.lines[at:at] = [
            f"%{name}.i = phi i32 [0, %{before}], [%{name}.next, %{self.block}]",
            f"%{name}.a = phi i32 [{first}, %{before}], [{self.value('i32')}, %{self.block}]",
            f"%{name}.b = phi i32 [1, %{before}], [%{name}.a, %{self.block}]",
        ]
        self.lines += [
            f"%{name}.next = add nsw i32 %{name}.i, 1",
            f"%{name}.more = icmp slt i32 %{name}.next, {rounds}",
            f"br i1 %{name}.more, label %{name}, label %{name}.end",
        ]
        self.label(f"{name}.end")

    def statements(self, count, depth):
        simple = [self.arithmetic] * 4 + [self.comparison, self.cast, self.load, self.store] * 2
        simple += [self.real, self.intrinsic, self.selection, self.wander, self.call]
        for _ in range(count):
            if depth < 3 and self.chance.random() < 0.12:
                self.pick(self.choice, self.choice, self.loop)(depth)
            else:
                self.pick(*simple)()

    def body(self, rounds):
        self.slots = {type_: f"%slot.{type_}" for type_ in self.chance.sample(STORED, 3)}
        self.lines += ["entry:", "%array = alloca [64 x i8], align 8"]
        self.lines += [f"{name} = alloca {type_}" for type_, name in self.slots.items()]
        self.lines += ["%heap = call ptr @malloc(i64 64)"] * (rounds > 2)
        for target in ["%array"] + ["%heap"] * (rounds > 2):
            self.lines.append(
                f"call void @llvm.memset(ptr {target}, i8 3, i64 {self.pick(64, 64, 40)}, i1 false)"
            )
        for type_, name in self.slots.items():
            self.lines += [f"store {type_} {self.value(type_)}, ptr {name}"] * (not self.risky())
        self.loop(0, rounds)
        return "\n".join([*self.lines, f"ret i32 {self.value('i32')}"])


def random_module(seed):
    chance, callees, text = random.Random(seed), [], PRELUDE
    risk = chance.choice([0, 0, 0.02, 0.1])
    for name in ("@f", "@g"):
        function = Function(chance, risk, callees[:])
        function.values.append(("i32", "%given"))
        text += f"define i32 {name}(i32 %given, ptr %heap) {{\n{function.body(2)}\n}}\n"
        callees.append(name)
    return text + f"define i32 @main() {{\n{Function(chance, risk, callees).body(30)}\n}}\n"


def crowded_module(seed):
    """Accesses of every size that overlap in one small heap object."""
    chance = random.Random(seed)
    function = Function(chance, 0, [])
    define, lines = function.define, function.lines
    for number in range(40):
        # The fast tier can come back in at a block that has two ways in.
        lines += [f"br i1 true, label %b{number}, label %b{number}", f"b{number}:"]
        type_ = chance.choice(STORED)
        size = {"i16": 2, "i32": 4, "float": 4, "i8": 1, "i1": 1}.get(type_, 8)
        align = chance.choice([size] * 6 + [1, min(size, 4)])
        at = define("", f"getelementptr i8, ptr %heap, i64 {chance.randrange(0, 24, align)}")
        other = chance.choice(["@bytes", "%array", "%heap"])
        kind = chance.random()
        if kind < 0.45:
            function.tamed(type_, f"load {type_}, ptr {at}, align {align}")
        elif kind < 0.92:
            lines.append(f"store {type_} {function.value(type_)}, ptr {at}, align {align}")
        elif kind < 0.95:
            lines.append(f"call void @llvm.memset(ptr {at}, i8 {size - 1}, i64 6, i1 false)")
        else:
            to, source = chance.sample([at, other], 2)
            lines.append(f"call void @llvm.memmove(ptr {to}, ptr {source}, i64 12, i1 false)")
    body = "\n".join(lines)
    return f"""{PRELUDE}
        declare ptr @calloc(i64, i64)
        define i32 @main() {{
          %array = alloca [64 x i8], align 8
          %heap = call ptr @calloc(i64 1, i64 40)
          br label %loop
        loop:
          {body}
          br label %loop
        }}"""
