// Virtual calls, destructors and the containers that live in headers.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <vector>

struct Shape {
  virtual ~Shape() { std::puts("gone"); }
  virtual double area() const = 0;
};
struct Named { virtual const char *name() const { return "shape"; } };
struct Square : Shape, Named {
  double side;
  explicit Square(double side) : side(side) {}
  double area() const override { return side * side; }
  const char *name() const override { return "square"; }
};
struct Circle : Shape { double area() const override { return 3.0; } };

static std::vector<int> table{3, 1, 2};
static int counter() { static std::vector<int> calls; calls.push_back(0); return calls.size(); }

int main() {
  std::vector<std::unique_ptr<Shape>> shapes;
  for (int i = 1; i < 4; i++) shapes.push_back(std::make_unique<Square>(i));
  shapes.emplace_back(new Circle);
  for (auto &shape : shapes) std::printf("%g ", shape->area());
  Square square(2);
  const Named *volatile named = &square;
  for (int i = 0; i < 40; i++) table.push_back(i * 17 % 29);
  std::sort(table.begin(), table.end(), std::greater<>());
  table.erase(std::unique(table.begin(), table.end()), table.end());
  std::function<int(int)> at = [&](int i) { return table.at(i); };
  std::optional<int> none;
  auto shared = std::make_shared<int>(counter());
  auto other = shared;
  int *array = new int[3]();
  std::printf("%s %d %d %d %d\n", named->name(), at(2), std::accumulate(table.begin(), table.end(), 0),
              none.value_or(counter()), *other + array[2]);
  delete[] array;
}
