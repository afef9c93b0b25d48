// stdin: 3
// stdin: Attack at dawn, Zulu!
#include <iostream>
#include <string>
std::string shift(const std::string& text, int key) {
    std::string result = "";
    for (int i = 0; i < text.size(); i++) {
        char c = text.at(i);
        if (isupper(c))
            result += char((c - 'A' + key) % 26 + 'A');
        else if (islower(c))
            result += char((c - 'a' + key) % 26 + 'a');
        else
            result = result + c;
    }
    return result;
}
int main() {
    int key;
    std::string text;
    std::cin >> key >> std::ws;
    std::getline(std::cin, text);
    std::cout << shift(text, key) << "\n" << shift(shift(text, key), 26 - key) << "\n";
}
