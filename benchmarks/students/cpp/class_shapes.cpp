#include <cmath>
#include <iostream>
#include <memory>
#include <vector>
using namespace std;

class Shape {
public:
    virtual ~Shape() { cout << "~Shape\n"; }
    virtual double area() const = 0;
    virtual string name() const { return "shape"; }
    virtual unique_ptr<Shape> clone() const = 0;
};
class Circle : public Shape {
    double r;

public:
    explicit Circle(double r) : r(r) {}
    double area() const override { return M_PI * r * r; }
    string name() const override { return "round " + Shape::name(); }
    unique_ptr<Shape> clone() const override { return make_unique<Circle>(*this); }
};
class Square final : public Shape {
    double s;

public:
    explicit Square(double s) : s(s) {}
    double area() const override { return s * s; }
    unique_ptr<Shape> clone() const override { return make_unique<Square>(*this); }
};
int main() {
    vector<unique_ptr<Shape>> shapes;
    shapes.push_back(make_unique<Circle>(1.5));
    shapes.emplace_back(new Square(2));
    shapes.push_back(shapes[0]->clone());
    for (auto& s : shapes) cout << s->name() << " " << s->area() << endl;
}
