"""Java entrants, which are compiled and read here, and run by the Java program in host/.

compiling.py gathers a file's helpers and runs javac. strategies.py and contract.py then find what
to call, and bytecode/ shows what that code can do. launch.py starts the host in a virtual machine,
and player.py talks to it.
"""
