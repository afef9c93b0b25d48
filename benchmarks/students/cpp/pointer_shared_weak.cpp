#include <iostream>
#include <memory>
#include <string>
#include <vector>
using namespace std;

struct Person : enable_shared_from_this<Person> {
    string name;
    weak_ptr<Person> parent;
    vector<shared_ptr<Person>> children;
    Person(string n) : name(move(n)) {}
    virtual ~Person() { cout << "bye " << name << endl; }
    void adopt(shared_ptr<Person> c) {
        c->parent = shared_from_this();
        children.push_back(c);
    }
};
struct Child : Person {
    using Person::Person;
};
int main() {
    shared_ptr<Person> kid = make_shared<Child>("kid");
    {
        shared_ptr<Person> mum(new Person("mum"));
        mum->adopt(kid);
        cout << kid.use_count() << mum.use_count() << kid->parent.lock()->name << endl;
    }
    cout << kid->parent.expired() << kid.use_count() << bool(dynamic_pointer_cast<Child>(kid))
         << endl;
    kid.reset();
    cout << (kid == nullptr) << endl;
}
