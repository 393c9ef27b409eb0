from truehand.cli import main

main()
