#include <iostream>
#include <string>
#include <typeinfo>
using namespace std;

struct Person {
    string name;
    Person(string n) : name(n) { cout << "Person "; }
    virtual ~Person() { cout << "~Person\n"; }
};
struct Student : virtual Person {
    int year = 2;
    Student() : Person("?") { cout << "Student "; }
    ~Student() { cout << "~Student "; }
};
struct Teacher : virtual Person {
    double pay = 9.5;
    Teacher() : Person("?") { cout << "Teacher "; }
    ~Teacher() { cout << "~Teacher "; }
};
struct Assistant : Student, Teacher {
    Assistant(string n) : Person(n) { cout << "Assistant\n"; }
};
int main() {
    Person* people[] = {new Assistant("Kim"), new Student};
    for (Person* p : people) {
        cout << typeid(*p).name() << " " << p->name << (typeid(*p) == typeid(Student));
        if (auto* t = dynamic_cast<Teacher*>(p))
            cout << " earns " << t->pay << " in year " << dynamic_cast<Student*>(t)->year;
        try {
            (void)dynamic_cast<Assistant&>(*p);
        } catch (const bad_cast& e) {
            cout << " " << e.what();
        }
        cout << endl;
        delete p;
    }
}
