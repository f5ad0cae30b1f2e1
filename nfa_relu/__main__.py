from nfa_relu.cli import main

main()
