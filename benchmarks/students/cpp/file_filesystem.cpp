#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
namespace fs = std::filesystem;
int main() {
    fs::path p = fs::path("notes") / "week1.txt";
    std::cout << p << p.stem() << p.extension() << p.parent_path() << fs::exists(p) << '\n';
    fs::create_directory("notes");
    std::ofstream(p) << "pointers";
    fs::copy_file(p, "notes/week2.txt");
    std::set<std::string> names;
    for (const auto& entry : fs::directory_iterator("notes"))
        names.insert(entry.path().filename().string());
    for (auto& name : names) std::cout << name << '\n';
    std::cout << fs::file_size(p) << fs::is_directory("notes") << fs::remove(p)
              << fs::remove_all("notes") << '\n';
    try {
        fs::file_size(p);
    } catch (const fs::filesystem_error& e) {
        std::cout << e.what() << '\n';
    }
}
