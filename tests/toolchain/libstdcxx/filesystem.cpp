#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

#include "check.h"

using namespace std;
using namespace std::filesystem;

path random_path() {
    const char* pieces[] = {"/", "/", "a", "b.c", ".", "..", "/../"};
    string text;
    for (int count = pick(6); count > 0; --count) text += pieces[pick(7)];
    return text.find("//") == text.npos ? text : "x//y";
}

int main() {
    for (int round = 0; round < 5 * ROUNDS; ++round) {
        path one = random_path(), other = random_path();
        cout << one << other << ':' << one.parent_path() << one.filename() << one.stem()
             << one.extension() << one.relative_path() << one / other << (one < other)
             << (one == other) << one.lexically_normal() << one.lexically_relative(other)
             << path(one).replace_extension("x") << path(one).replace_filename(other);
        for (const path& part : one) cout << part;
        cout << endl;
    }

    cout << create_directories("top/in/deep") << create_directory("top") << exists("top/no");
    ofstream("top/in/file") << "text";
    cout << copy_file("top/in/file", "top/copy") << file_size("top/copy")
         << copy_file("top/in/file", "top/copy", copy_options::skip_existing)
         << copy_file("top/in/file", "top/copy", copy_options::overwrite_existing)
         << filesystem::is_empty("top/in/deep") << filesystem::is_empty("top/copy")
         << (canonical("top/in/..") == absolute("top")) << endl;
    resize_file("top/copy", 2);
    rename(path("top/copy"), "top/moved");
    set<string> seen;
    for (recursive_directory_iterator at("top"), end; at != end; ++at)
        seen.insert(at->path().string() + to_string(at.depth()) + to_string(at->is_directory()));
    for (auto& entry : directory_iterator("top")) seen.insert(entry.path().filename());
    for (auto& name : seen) cout << name << endl;

    THROWN((void)file_size("none"));
    THROWN((void)file_size("top"));
    THROWN(create_directory("top/moved"));
    THROWN(create_directories("top/moved/x"));
    THROWN(remove(path("top")));
    THROWN(rename(path("none"), "other"));
    THROWN(copy_file("top/moved", "top/in/file"));
    THROWN(copy_file("none", "other"));
    THROWN((void)canonical("none"));
    THROWN(current_path("none"));
    THROWN((void)directory_iterator("none"));
    THROWN((void)recursive_directory_iterator("none"));
    cout << remove(path("none")) << remove_all("top") << endl;
}
