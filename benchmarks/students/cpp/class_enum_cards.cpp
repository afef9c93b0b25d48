#include <algorithm>
#include <iostream>
#include <random>
#include <tuple>
#include <vector>
enum class Suit : char { Clubs = 'C', Diamonds = 'D', Hearts = 'H', Spades = 'S' };
struct Card {
    int rank;
    Suit suit;
};
std::ostream& operator<<(std::ostream& os, Card c) {
    return os << "23456789TJQKA"[c.rank] << static_cast<char>(c.suit);
}
int main() {
    std::vector<Card> deck;
    for (Suit s : {Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades})
        for (int r = 0; r < 13; ++r) deck.push_back({r, s});
    std::shuffle(deck.begin(), deck.end(), std::default_random_engine(2024));
    std::sort(deck.begin(), deck.begin() + 5,
              [](Card a, Card b) { return std::tie(a.rank, a.suit) < std::tie(b.rank, b.suit); });
    for (int i = 0; i < 5; ++i) std::cout << deck[i] << ' ';
}
