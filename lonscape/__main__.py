from lonscape.command import main

main()
