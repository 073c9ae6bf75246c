#include <iostream>

#include "formats/schemas.hpp"

int main() {
  std::cout << R"({"config": )" << stowage::config_schema() << R"(, "plan": )" << stowage::plan_schema()
            << "}\n";
}
