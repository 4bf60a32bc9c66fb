from tfguide.cli.main import main

main()
