#include <bits/stdc++.h>
using namespace std;

class Solution {
public:
    vector<int> twoSum(vector<int>& nums, int target) {
        unordered_map<int, int> seen;
        for (int i = 0; i < nums.size(); i++) {
            if (seen.count(target - nums[i])) return {seen[target - nums[i]], i};
            seen[nums[i]] = i;
        }
        return {};
    }
    vector<vector<string>> groupAnagrams(vector<string> words) {
        unordered_map<string, vector<string>> groups;
        for (auto& w : words) {
            string k = w;
            sort(k.begin(), k.end());
            groups[k].push_back(w);
        }
        vector<vector<string>> ans;
        for (auto& g : groups) ans.push_back(move(g.second));
        return ans;
    }
};
int main() {
    vector<int> nums = {3, 8, 11, 2, 15, 7};
    for (int i : Solution().twoSum(nums, 9)) cout << i << " ";
    for (auto& g : Solution().groupAnagrams({"eat", "tea", "tan", "ate", "nat", "bat"}))
        cout << g[0] << g.size() << " ";
}
